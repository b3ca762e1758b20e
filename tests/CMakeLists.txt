find_package(GTest REQUIRED)
find_package(httplib REQUIRED)
include(GoogleTest)

set(test_environment
  MORPHFLOW_TEST_SOURCE=${PROJECT_SOURCE_DIR} MORPHFLOW_TEST_PROGRAM=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/morphflow)

add_custom_target(engine_tests)

function(morphflow_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "ENGINE" "" "SOURCES;LINK")
  add_executable(${name} ${test_SOURCES})
  target_link_libraries(${name} PRIVATE ${test_LINK} GTest::gmock GTest::gtest GTest::gmock_main)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} BUILD_RPATH ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  set_target_properties(${name} PROPERTIES TEST_LAUNCHER "env;${test_environment}")
  if(test_ENGINE)
    add_dependencies(engine_tests ${name})
    set(labels LABELS engine)
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600 ${labels})
endfunction()

add_library(toy_nodes OBJECT engine/toy_nodes.cpp)
target_link_libraries(toy_nodes PUBLIC morphflow_graph)

morphflow_test(data_test ENGINE SOURCES engine/data/row_test.cpp LINK morphflow_data)
morphflow_test(cache_test ENGINE SOURCES engine/cache/cache_test.cpp engine/cache/upkeep_test.cpp LINK morphflow_cache)
morphflow_test(graph_test ENGINE SOURCES engine/graph/graph_test.cpp engine/graph/mistakes_test.cpp LINK toy_nodes)
morphflow_test(plan_test ENGINE SOURCES engine/plan/plan_test.cpp LINK toy_nodes morphflow_plan)
morphflow_test(run_test ENGINE
  SOURCES engine/run/faults_test.cpp engine/run/forecast_test.cpp engine/run/model_test.cpp
    engine/run/reuse_test.cpp engine/run/scheduling_test.cpp
  LINK toy_nodes morphflow_run)

morphflow_test(nodes_test
  SOURCES
    nodes/classifiers/forest_test.cpp
    nodes/classifiers/svm_test.cpp
    nodes/corpus/listing_test.cpp
    nodes/corpus/manifest_test.cpp
    nodes/corpus/split_test.cpp
    nodes/degrade/effects_test.cpp
    nodes/evaluation/assessment_test.cpp
    nodes/evaluation/error_rates_test.cpp
    nodes/face/face_test.cpp
    nodes/features/bsif_test.cpp
    nodes/features/features_test.cpp
    nodes/features/inverse_hog_test.cpp
    nodes/image/decode_test.cpp
    nodes/image/resample_test.cpp
    nodes/morph/corpus_rows_test.cpp
    nodes/morph/morph_test.cpp
    nodes/neural/safetensors_test.cpp
    nodes/pairs/pairing_test.cpp
    nodes/patches/patches_test.cpp
    nodes/selection/selection_test.cpp
    nodes/tables/tables_test.cpp
    nodes/tables/text_table_test.cpp
    nodes/wavelet/packets_test.cpp
  LINK morphflow_nodes morphflow_vision opencv_imgcodecs opencv_objdetect)

morphflow_test(program_test
  SOURCES
    program/classifiers_test.cpp
    program/commands_test.cpp
    program/differential_test.cpp
    program/fetch_test.cpp
    program/honesty_test.cpp
    program/main_job_test.cpp
    program/metrics_test.cpp
    program/paper_test.cpp
    program/program.cpp
    program/real_faces_test.cpp
    program/scan_test.cpp
  LINK morphflow_fetch morphflow_nodes httplib::httplib opencv_imgcodecs)
add_dependencies(program_test morphflow)

# In a usual build they are only compiled, which keeps them whole and under clang-tidy.
foreach(reader graph manifest)
  add_library(${reader}_fuzz OBJECT fuzz/${reader}_fuzz.cpp)
  target_link_libraries(${reader}_fuzz PUBLIC morphflow_plan)
endforeach()
if(MORPHFLOW_SANITIZE)
  set(readers assets/assets corpus/labels corpus/listing corpus/manifest corpus/people corpus/spellings corpus/split
    corpus/trial tables/csv tables/numbers)
  list(TRANSFORM readers REPLACE .+ ${PROJECT_SOURCE_DIR}/nodes/\\0.cpp)
  add_executable(graph_fuzzer)
  add_executable(manifest_fuzzer ${readers} ${PROJECT_BINARY_DIR}/nodes/embedded.cpp)
  target_link_libraries(graph_fuzzer graph_fuzz toy_nodes -fsanitize=fuzzer)
  target_link_libraries(manifest_fuzzer manifest_fuzz OpenSSL::Crypto PkgConfig::icu -fsanitize=fuzzer)
  set_target_properties(graph_fuzzer manifest_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()

function(python_test name file)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/python ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
    ENVIRONMENT "${test_environment};PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support")
endfunction()

python_test(Authors.Commands authors/commands_test.py)
python_test(Authors.Docs authors/docs_test.py)
python_test(Authors.Models authors/models_test.py)
python_test(Authors.Schemas authors/schemas_test.py)
python_test(Cluster.Faults cluster/faults_test.py)
python_test(Cluster.Limits cluster/limits_test.py)
python_test(Cluster.Slurm cluster/slurm_test.py)
set_tests_properties(Cluster.Faults PROPERTIES TIMEOUT 3600)
python_test(Scoring.Commands scoring/score_test.py)
python_test(Scoring.Files scoring/file_test.py)
python_test(Scoring.RealFaces scoring/real_faces_test.py)
python_test(Report.InChromium report/report_test.py)

# It is built against the installed package by a test, and here so that clang-tidy sees it.
add_library(judge_example OBJECT scoring/example/judge.cpp)
target_link_libraries(judge_example PRIVATE morphflow_detector)
