# A conda package of this checkout, for rattler-build. tools/package builds it.
package:
  name: morphflow
  version: 0.1.0

source:
  path: ..

build:
  script:
    - cmake -B build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF
    - cmake --build build --parallel $CPU_COUNT
    - cmake --install build --prefix $PREFIX

requirements:
  build:
    - gcc_linux-64 16.*
    - gxx_linux-64 16.*
    - sysroot_linux-64 2.34.*
    - cmake 4.4.*
    - ninja
    - pkg-config
  # As in environment.yml.
  host:
    - tbb-devel 2023.*
    - libopencv 5.*
    - hdf5 2.2.*
    - highfive 3.3.*
    - yaml-cpp 0.8.*
    - fmt 12.*
    - libhwy 1.4.*
    - libboost-headers 1.*
    - cli11 2.*
    - nlohmann_json 3.12.*
    - inja 3.5.*
    - xxhash 0.8.*
    - libjpeg-turbo 3.*
    - openjpeg 2.5.*
    - libexif 0.6.*
    - icu 78.*
    - libsvm 337.*
    - liblbfgs 1.10.*
    - openblas 0.3.*
    - libtorch 2.14.* cpu_mkl*
    - onnxruntime-cpp 1.* *cpu
    - libprotobuf
    - dlib-cpp 20.*
    - bzip2 1.*
    - libcurl 8.*
    - openssl 3.*
  run:
    # These do not ask for themselves.
    - libopenblas 0.3.*
    - libsvm 337.*
    - liblbfgs 1.10.*
    - libexif 0.6.*
    - dlib-cpp 20.*
    - onnxruntime-cpp 1.* *cpu

tests:
  - script:
      - morphflow run demo people=30 --cache cache

about:
  summary: Runs face morphing attack detection experiments that are declared as YAML graphs
