# A library per layer. Each layer's tests link only it and what it names here, so a call upwards does not build.

add_library(morphflow_data data/digest.cpp data/files.cpp data/footprint.cpp data/layout.cpp data/row.cpp data/tensor.cpp)
target_link_libraries(morphflow_data PUBLIC fmt::fmt nlohmann_json::nlohmann_json PRIVATE PkgConfig::xxhash)

add_library(morphflow_cache
  cache/cache.cpp cache/checkpoint.cpp cache/file_digests.cpp cache/folder.cpp cache/pack.cpp cache/records.cpp
  cache/upkeep.cpp)
target_link_libraries(morphflow_cache PUBLIC morphflow_data PRIVATE hdf5-shared)

add_library(morphflow_graph
  graph/diagnostic.cpp graph/graph.cpp graph/graph_file.cpp graph/graph_help.cpp graph/linker.cpp graph/node.cpp
  graph/node_spec.cpp graph/node_text.cpp graph/overrides.cpp graph/schema.cpp graph/setting.cpp graph/variables.cpp
  graph/yaml_tree.cpp)
target_link_libraries(morphflow_graph PUBLIC morphflow_data PRIVATE yaml-cpp::yaml-cpp)

add_library(morphflow_plan
  plan/demand.cpp plan/expand.cpp plan/forecast.cpp plan/instantiate.cpp plan/leak_check.cpp plan/plan.cpp
  plan/recipe.cpp plan/row_lists.cpp plan/schedule.cpp plan/slice.cpp plan/stages.cpp plan/sweep.cpp
  plan/work.cpp)
target_link_libraries(morphflow_plan PUBLIC morphflow_cache morphflow_graph PRIVATE TBB::tbb)

add_library(morphflow_run
  run/chain.cpp run/chain_reader.cpp run/fit_gate.cpp run/fit_journal.cpp run/flow_graph.cpp run/ledger.cpp
  run/pass_mapper.cpp run/run_state.cpp run/runner.cpp)
target_link_libraries(morphflow_run PUBLIC morphflow_plan PRIVATE TBB::tbb)
