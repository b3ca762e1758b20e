# Everything that builds, checks and runs morphflow. tools/setup installs it.
name: morphflow
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build and check
  - gxx=16
  - cmake=4.4
  - ninja=1
  - ccache=4
  - pkg-config
  - clang-tools=22
  - clangxx=22
  - python=3.14
  - pip
  - ruff
  - mypy
  - shellcheck
  # The program
  - tbb-devel=2023
  - libopencv=5
  - hdf5=2.2
  - highfive=3.3
  - yaml-cpp=0.8
  - fmt=12
  - libhwy=1.4
  - libboost-headers=1
  - cli11=2
  - nlohmann_json=3.12
  - inja=3.5
  - xxhash=0.8
  - libjpeg-turbo=3
  - openjpeg=2.5
  - libexif=0.6
  - icu=78
  - libsvm=337
  - liblbfgs=1.10
  - openblas=0.3
  - libtorch=2.14=cpu_mkl*
  - onnxruntime-cpp=1.*=*cpu
  - libprotobuf
  - dlib-cpp=20
  - libcurl=8
  - openssl=3
  # Tests
  - gtest=1
  - gmock=1
  - cpp-httplib=0.43
