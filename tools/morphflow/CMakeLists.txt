add_library(morphflow_fetch fetch.cpp)
target_link_libraries(morphflow_fetch PUBLIC morphflow_data PRIVATE CURL::libcurl)

add_executable(morphflow
  main.cpp fetch_command.cpp metrics_command.cpp nodes_command.cpp outcome.cpp progress_display.cpp results_folder.cpp
  run_command.cpp run_record.cpp scan_command.cpp terminal.cpp)
target_link_libraries(morphflow
  PRIVATE morphflow_fetch morphflow_nodes morphflow_run CLI11::CLI11 hdf5-shared PkgConfig::openblas)
add_dependencies(morphflow morphflow_torch)
set_target_properties(morphflow PROPERTIES BUILD_RPATH "$ORIGIN/../lib")
target_compile_definitions(morphflow PRIVATE MORPHFLOW_VERSION="${PROJECT_VERSION}")
