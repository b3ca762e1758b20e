add_library(morphflow_fetch fetch.cpp)
target_link_libraries(morphflow_fetch PUBLIC morphflow_data PRIVATE BZip2::BZip2 CURL::libcurl)

add_executable(morphflow
  main.cpp cache_command.cpp command_line.cpp completion.cpp contact_sheet.cpp experiment.cpp failures.cpp
  fetch_command.cpp frozen_graph.cpp graph_files.cpp memory.cpp metrics_command.cpp nodes_command.cpp outcome.cpp
  plan_command.cpp preview.cpp progress_display.cpp quantities.cpp results_folder.cpp run_command.cpp run_record.cpp
  scan_command.cpp score_command.cpp score_trials.cpp shell.cpp show_command.cpp supervised_run.cpp terminal.cpp
  trace.cpp slurm/jobs.cpp slurm/site.cpp slurm/status_command.cpp slurm/submission.cpp slurm/submit_command.cpp)
target_link_libraries(morphflow
  PRIVATE morphflow_fetch morphflow_nodes morphflow_saved CLI11::CLI11 hdf5-shared PkgConfig::openblas yaml-cpp::yaml-cpp)
add_dependencies(morphflow morphflow_detector)
set_target_properties(morphflow PROPERTIES BUILD_RPATH "$ORIGIN/../lib")
target_compile_definitions(morphflow PRIVATE MORPHFLOW_VERSION="${PROJECT_VERSION}")

# The program finds its modules and graphs from its own place, in a build folder as in an installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/morphflow)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/graphs ${PROJECT_BINARY_DIR}/share/morphflow/graphs SYMBOLIC)

install(TARGETS morphflow morphflow_torch morphflow_vision RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/graphs ${PROJECT_SOURCE_DIR}/schemas ${PROJECT_SOURCE_DIR}/docs
  DESTINATION share/morphflow)
install(FILES completion/morphflow.bash DESTINATION share/bash-completion/completions RENAME morphflow)
install(FILES completion/morphflow.zsh DESTINATION share/zsh/site-functions RENAME _morphflow)
install(FILES completion/morphflow.fish DESTINATION share/fish/vendor_completions.d)
