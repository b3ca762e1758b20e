find_package(GTest REQUIRED)
find_package(httplib REQUIRED)
include(GoogleTest)

set(test_environment
  MORPHFLOW_TEST_SOURCE=${PROJECT_SOURCE_DIR} MORPHFLOW_TEST_PROGRAM=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/morphflow)

function(morphflow_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LINK")
  add_executable(${name} ${test_SOURCES})
  target_link_libraries(${name} PRIVATE ${test_LINK} GTest::gmock GTest::gtest GTest::gmock_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  set_target_properties(${name} PROPERTIES TEST_LAUNCHER "env;${test_environment}")
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endfunction()

add_library(toy_nodes OBJECT engine/toy_nodes.cpp)
target_link_libraries(toy_nodes PUBLIC morphflow_graph)

morphflow_test(data_test SOURCES engine/data/row_test.cpp LINK morphflow_data)
morphflow_test(cache_test SOURCES engine/cache/cache_test.cpp LINK morphflow_cache)
morphflow_test(graph_test SOURCES engine/graph/graph_test.cpp LINK toy_nodes)
morphflow_test(plan_test SOURCES engine/plan/plan_test.cpp LINK toy_nodes morphflow_plan)
morphflow_test(run_test
  SOURCES engine/run/model_test.cpp engine/run/reuse_test.cpp engine/run/scheduling_test.cpp
  LINK toy_nodes morphflow_run)

morphflow_test(nodes_test
  SOURCES
    nodes/classifiers/forest_test.cpp
    nodes/classifiers/svm_test.cpp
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
    nodes/morph/morph_test.cpp
    nodes/neural/safetensors_test.cpp
    nodes/pairs/pairing_test.cpp
    nodes/selection/selection_test.cpp
    nodes/tables/tables_test.cpp
    nodes/tables/text_table_test.cpp
    nodes/wavelet/packets_test.cpp
  LINK morphflow_nodes morphflow_vision)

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
  LINK morphflow_fetch morphflow_nodes httplib::httplib)
add_dependencies(program_test morphflow)

find_package(Python 3.14 REQUIRED)
add_test(NAME Report.InChromium COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/report/report_test.py)
set_tests_properties(Report.InChromium PROPERTIES ENVIRONMENT "${test_environment}" SKIP_RETURN_CODE 77 TIMEOUT 600)
