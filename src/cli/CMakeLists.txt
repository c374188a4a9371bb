find_package(CLI11 REQUIRED)

add_executable(paraxis_cli
  apply_command.cpp
  apply_results.cpp
  apply_tables.cpp
  backend.cpp
  bidiag_command.cpp
  centroid_file.cpp
  class_counts.cpp
  cmace_command.cpp
  cmace_fit.cpp
  cmace_flags.cpp
  column_weights.cpp
  console.cpp
  dataset.cpp
  drawings.cpp
  eigh_command.cpp
  hiding.cpp
  hints.cpp
  image_files.cpp
  interpretation.cpp
  interrupts.cpp
  kmeans_command.cpp
  kmeans_fit.cpp
  kmeans_flags.cpp
  kmeans_summary.cpp
  leading_flags.cpp
  loaded_model.cpp
  lstsq_command.cpp
  main.cpp
  matrix_file.cpp
  matrix_fit.cpp
  matrix_flags.cpp
  matrix_report.cpp
  memory_size.cpp
  metric_file.cpp
  missing.cpp
  model_columns.cpp
  model_notes.cpp
  model_output.cpp
  name_list.cpp
  open_table.cpp
  outlier_flags.cpp
  outliers_command.cpp
  output_file.cpp
  pca_command.cpp
  pca_fit.cpp
  pca_flags.cpp
  pca_summary.cpp
  pictures.cpp
  piece_writer.cpp
  reduction_fit.cpp
  row_changes.cpp
  scene_search.cpp
  scratch_file.cpp
  search_command.cpp
  selection.cpp
  side_table.cpp
  spool.cpp
  stats_command.cpp
  stats_fit.cpp
  supplements.cpp
  svd_command.cpp
  svd_products.cpp
  symmetric_input.cpp
  table_flags.cpp
  table_stream.cpp
  tridiag_command.cpp
  watched_input.cpp)
set_target_properties(paraxis_cli PROPERTIES OUTPUT_NAME paraxis RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(paraxis_cli PRIVATE paraxis::paraxis paraxis::io CLI11::CLI11 nlohmann_json::nlohmann_json)
if(TARGET paraxis::cuda)
  target_link_libraries(paraxis_cli PRIVATE paraxis::cuda)
  target_compile_definitions(paraxis_cli PRIVATE PARAXIS_CLI_CUDA)
endif()
if(TARGET paraxis::mpi)
  target_sources(paraxis_cli PRIVATE job_mpi.cpp)
  target_link_libraries(paraxis_cli PRIVATE paraxis::mpi)
  target_compile_definitions(paraxis_cli PRIVATE PARAXIS_CLI_MPI)
else()
  target_sources(paraxis_cli PRIVATE job_alone.cpp)
endif()
paraxis_warnings(paraxis_cli)

# A unity build has two units of about equal cost, one for each of two cores.
get_target_property(sources paraxis_cli SOURCES)
set_target_properties(paraxis_cli PROPERTIES UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP commands)
set_source_files_properties(class_counts.cpp cmace_fit.cpp interpretation.cpp kmeans_fit.cpp matrix_fit.cpp missing.cpp
  pca_fit.cpp reduction_fit.cpp stats_fit.cpp PROPERTIES UNITY_GROUP fits)
