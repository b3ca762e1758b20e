# The Python and R tools that morphflow is checked and timed against. Building and running need none of them.
name: morphflow-peers
channels:
  - conda-forge
dependencies:
  - python=3.13
  - numpy=2
  - py-opencv=4.13=headless*
  - pywavelets=1
  - scikit-image
  - scikit-learn=1
  - pillow
  - h5py
  - r-praznik
  - r-ranger
  - time
