# What builds the conda package. tools/package installs it.
name: morphflow-packaging
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rattler-build
