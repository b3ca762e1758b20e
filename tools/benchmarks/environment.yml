# The Python and R tools that morphflow is checked and timed against, to which tools/bench adds PyTorch and ONNX.
# Building and running need none of them.
name: morphflow-peers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - numpy=2
  - py-opencv=5
  - pywavelets=1
  - scikit-image
  - scikit-learn=1
  - pillow
  - h5py
  - r-praznik
  - r-ranger
  - time
  - safetensors
  - tqdm
  - requests
  - matplotlib-base
  - numba
  - scipy
  - setuptools=80
  - pip
  - pip:
      - facenet-pytorch==2.6.0
      - pyeer==0.5.6
      - bob.measure==6.1.1
