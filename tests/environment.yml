# Independent readers of what morphflow writes. tests/python installs them.
name: morphflow-tests
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - check-jsonschema
  - graphviz
  - h5py
