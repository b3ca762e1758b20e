# The module that holds all use of LibTorch. It and its tests also build alone, with only LibTorch and GoogleTest:
#
#   cmake -S nodes/neural/module -B build-module -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH=LIBTORCH
#   cmake --build build-module && ctest --test-dir build-module
cmake_minimum_required(VERSION 4.4)
project(morphflow_torch LANGUAGES CXX)
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)

# LibTorch's own CMake package would ask for a CUDA compiler, and nothing here is compiled for a GPU.
find_path(torch_headers ATen/ATen.h REQUIRED)
foreach(name torch torch_cpu c10)
  find_library(${name}_library ${name} REQUIRED)
endforeach()
find_package(Threads REQUIRED)

add_library(morphflow_torch SHARED
  backend.cpp fused.cpp network.cpp pairs.cpp recycler.cpp replay.cpp tensors.cpp training.cpp)
target_compile_features(morphflow_torch PUBLIC cxx_std_23)
target_include_directories(morphflow_torch PUBLIC ${root})
target_include_directories(morphflow_torch SYSTEM PUBLIC ${torch_headers} ${torch_headers}/torch/csrc/api/include)
# No symbol of libtorch is used, but loading it is what brings in the CUDA kernels.
target_link_libraries(morphflow_torch
  PUBLIC ${torch_cpu_library} ${c10_library}
  PRIVATE -Wl,--push-state,--no-as-needed ${torch_library} -Wl,--pop-state Threads::Threads)

# A linker with a sysroot of its own, as conda-forge's has, does not follow run-time paths.
cmake_path(GET torch_library PARENT_PATH torch_libraries)
target_link_options(morphflow_torch INTERFACE LINKER:-rpath-link,${torch_libraries})

# CUDA graphs need the CUDA runtime's headers, and no compiler.
if(EXISTS ${torch_libraries}/libtorch_cuda.so)
  # The first place is where pip puts them.
  find_path(cuda_headers cuda_runtime_api.h REQUIRED
    HINTS ${torch_libraries}/../../nvidia/cu13/include PATHS $ENV{CUDA_HOME}/include /usr/local/cuda/include)
  target_compile_definitions(morphflow_torch PRIVATE MORPHFLOW_CUDA)
  target_include_directories(morphflow_torch SYSTEM PRIVATE ${cuda_headers})
  target_link_libraries(morphflow_torch PRIVATE ${torch_libraries}/libtorch_cuda.so ${torch_libraries}/libc10_cuda.so)
endif()

include(CTest)
if(BUILD_TESTING)
  find_package(GTest REQUIRED)
  add_executable(module_test ${root}/tests/nodes/neural/network_test.cpp ${root}/tests/nodes/neural/training_test.cpp)
  target_link_libraries(module_test PRIVATE morphflow_torch GTest::gmock GTest::gtest GTest::gmock_main)
  set_target_properties(module_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  foreach(suite Network Training)
    add_test(NAME Module.${suite} COMMAND module_test --gtest_filter=*${suite}.*)
    set_tests_properties(Module.${suite} PROPERTIES ENVIRONMENT MORPHFLOW_TEST_SOURCE=${root})
  endforeach()
endif()
