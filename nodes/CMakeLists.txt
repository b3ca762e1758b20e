# Files that are built into the program, so that it runs from anywhere.
set(embedded
  assets/assets.json report/templates/band_tree.svg report/templates/chart.svg report/templates/graph.svg
  report/templates/matrix.svg report/templates/picture.svg report/templates/report.css report/templates/report.html
  report/templates/report.js report/templates/section.html report/templates/table.html scan/layouts.json)
foreach(file IN LISTS embedded)
  file(READ ${file} text)
  string(APPEND embedded_entries "      {\"${file}\", R\"embedded(${text})embedded\"},\n")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${embedded})
configure_file(embedded.cpp.in embedded.cpp @ONLY)

add_library(morphflow_vision SHARED
  vision/module.cpp vision/mtcnn.cpp vision/mtcnn_network.cpp vision/yunet.cpp vision/yunet_network.cpp)
target_link_libraries(morphflow_vision
  PRIVATE fmt::fmt opencv_dnn opencv_features opencv_imgcodecs opencv_imgproc opencv_xobjdetect
    protobuf::libprotobuf TBB::tbb)

# An object library, since nothing refers to a node's file: it registers itself.
add_library(morphflow_nodes OBJECT
  ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
  assets/assets.cpp
  audit/audit_node.cpp
  audit/file_traits_node.cpp
  audit/shortcuts.cpp
  audit/shortcuts_node.cpp
  classifiers/algebra.cpp
  classifiers/classifier.cpp
  classifiers/decision_tree_node.cpp
  classifiers/forest.cpp
  classifiers/knn_node.cpp
  classifiers/layer.cpp
  classifiers/logistic.cpp
  classifiers/logistic_regression_node.cpp
  classifiers/mlp_node.cpp
  classifiers/neighbours.cpp
  classifiers/perceptron.cpp
  classifiers/predict_node.cpp
  classifiers/random_forest_node.cpp
  classifiers/scaler.cpp
  classifiers/svm.cpp
  classifiers/svm_node.cpp
  classifiers/tree.cpp
  corpus/filter_node.cpp
  corpus/folds_node.cpp
  corpus/given_photos_node.cpp
  corpus/groups.cpp
  corpus/labels.cpp
  corpus/listing.cpp
  corpus/made_from_node.cpp
  corpus/manifest.cpp
  corpus/manifest_node.cpp
  corpus/people.cpp
  corpus/sample.cpp
  corpus/spellings.cpp
  corpus/split.cpp
  corpus/subject_split_node.cpp
  corpus/trial.cpp
  corpus/write_corpus_node.cpp
  degrade/blur_node.cpp
  degrade/camera.cpp
  degrade/camera_node.cpp
  degrade/degradation.cpp
  degrade/effects.cpp
  degrade/equalise_node.cpp
  degrade/examples_node.cpp
  degrade/jpeg2000_node.cpp
  degrade/jpeg_node.cpp
  degrade/noise_node.cpp
  degrade/print_scan_node.cpp
  degrade/resave_node.cpp
  degrade/resize_node.cpp
  evaluation/assessment.cpp
  evaluation/calibrate_node.cpp
  evaluation/choose_node.cpp
  evaluation/error_rates.cpp
  evaluation/interval.cpp
  evaluation/metrics_node.cpp
  evaluation/operating_point_node.cpp
  evaluation/save_node.cpp
  evaluation/score_experiments.cpp
  evaluation/score_file.cpp
  evaluation/score_sheet.cpp
  evaluation/targeted.cpp
  evaluation/threshold_node.cpp
  external/command_node.cpp
  external/onnx_embed_node.cpp
  external/onnx_model.cpp
  external/onnx_node.cpp
  external/onnx_score_node.cpp
  external/process.cpp
  external/training_list.cpp
  face/align_node.cpp
  face/drawing.cpp
  face/drawn_faces_node.cpp
  face/eye_finder.cpp
  face/find_eyes_node.cpp
  face/find_landmarks_node.cpp
  face/landmarks.cpp
  face/shape_predictor.cpp
  features/bsif.cpp
  features/bsif_filters_node.cpp
  features/bsif_node.cpp
  features/concat_node.cpp
  features/entropy.cpp
  features/entropy_node.cpp
  features/grid_descriptor.cpp
  features/hog_node.cpp
  features/intensity_node.cpp
  features/inverse_hog.cpp
  features/lbp.cpp
  features/sharpness_node.cpp
  features/sift_node.cpp
  features/surf_node.cpp
  features/ulbp_node.cpp
  image/bicubic.cpp
  image/decode.cpp
  image/encode_jpeg_node.cpp
  image/grayscale_node.cpp
  image/image.cpp
  image/jpeg.cpp
  image/jpeg2000.cpp
  image/mean_face_node.cpp
  image/planes_node.cpp
  image/random_flip_node.cpp
  image/resample.cpp
  image/resize.cpp
  learning/binning.cpp
  learning/normals.cpp
  learning/supervised.cpp
  morph/corpus_rows.cpp
  morph/look_alikes.cpp
  morph/morph_node.cpp
  morph/spline.cpp
  morph/tools.cpp
  morph/warp.cpp
  neural/embed_node.cpp
  neural/facenet_node.cpp
  neural/network_value.cpp
  neural/pair_feed.cpp
  neural/safetensors.cpp
  neural/siamese_node.cpp
  pairs/difference_node.cpp
  pairs/distance_node.cpp
  pairs/documents_node.cpp
  pairs/pair_node.cpp
  pairs/pairing.cpp
  pairs/side_node.cpp
  patches/mean_evidence_node.cpp
  patches/network.cpp
  patches/patch_evidence_node.cpp
  patches/patch_network_node.cpp
  patches/patch_statistics_node.cpp
  patches/statistics.cpp
  report/audit_summary.cpp
  report/band_tree_node.cpp
  report/chart.cpp
  report/choices.cpp
  report/comparisons.cpp
  report/count_section.cpp
  report/det_section.cpp
  report/distributions_node.cpp
  report/face_maps.cpp
  report/feature_map_node.cpp
  report/graph_section.cpp
  report/histogram_chart.cpp
  report/hog_picture_node.cpp
  report/kld_section.cpp
  report/matrix_section.cpp
  report/panels.cpp
  report/picture.cpp
  report/rate_tables.cpp
  report/render.cpp
  report/report.cpp
  report/score_section.cpp
  report/sweep_columns.cpp
  report/training_section.cpp
  report/worst_errors.cpp
  scan/corpora.cpp
  scan/foreign_list.cpp
  scan/name_rule.cpp
  scan/pair_lists.cpp
  scan/placing.cpp
  scan/scan.cpp
  scan/walk.cpp
  selection/fraser.cpp
  selection/histograms.cpp
  selection/kld.cpp
  selection/kld_rank_node.cpp
  selection/mi_rank_node.cpp
  selection/mutual_information.cpp
  selection/ranking.cpp
  selection/score_rank_node.cpp
  selection/take_node.cpp
  tables/csv.cpp
  tables/export_node.cpp
  tables/feature_file.cpp
  tables/feature_table_node.cpp
  tables/hdf5_table.cpp
  tables/numbers.cpp
  tables/text_table.cpp
  tables/word_lines.cpp
  wavelet/dwt_node.cpp
  wavelet/families.cpp
  wavelet/idwt_node.cpp
  wavelet/inverse.cpp
  wavelet/packets.cpp
)
target_link_libraries(morphflow_nodes
  PUBLIC morphflow_graph opencv_core opencv_geometry opencv_imgproc hwy::hwy TBB::tbb
  PRIVATE morphflow_cache hdf5-shared hwy::hwy_contrib JPEG::JPEG openjp2 OpenSSL::Crypto pantor::inja PkgConfig::exif
    PkgConfig::icu PkgConfig::openblas ${CMAKE_DL_LIBS} ${dlib_library} ${lbfgs_library} ${svm_library})
# LibTorch's version is part of cache keys. Its headers are searched last, since they may hold a fmt of their own.
set_source_files_properties(neural/network_value.cpp PROPERTIES
  COMPILE_OPTIONS -idirafter${torch_headers} COMPILE_DEFINITIONS $<TARGET_PROPERTY:morphflow_torch,COMPILE_DEFINITIONS>)

# Kernels are built for SSE2, SSE4, AVX2 and AVX-512, and chosen at run time. The targets left out would add nothing.
target_compile_definitions(morphflow_nodes
  PUBLIC "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)")
