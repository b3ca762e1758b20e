add_library(morphflow_saved file.cpp heat_map.cpp saved_detector.cpp saving.cpp)
target_include_directories(morphflow_saved PUBLIC include)
target_link_libraries(morphflow_saved PUBLIC morphflow_run opencv_imgproc)

# What other programs link. It holds the engine and the nodes, and shows only its header's names.
add_library(morphflow_detector SHARED interface.cpp)
target_sources(morphflow_detector PUBLIC FILE_SET HEADERS BASE_DIRS include FILES include/morphflow/detector.hpp)
target_compile_features(morphflow_detector INTERFACE cxx_std_17)
target_link_libraries(morphflow_detector PRIVATE morphflow_nodes morphflow_saved)
target_link_options(morphflow_detector PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_dependencies(morphflow_detector morphflow_torch morphflow_vision)
set_target_properties(morphflow_detector PROPERTIES EXPORT_NAME detector BUILD_RPATH "$ORIGIN")

install(TARGETS morphflow_detector EXPORT morphflow LIBRARY DESTINATION lib FILE_SET HEADERS)
install(EXPORT morphflow NAMESPACE morphflow:: FILE morphflow-config.cmake DESTINATION lib/cmake/morphflow)
