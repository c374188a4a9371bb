set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)  # clang-tidy reads the examples in tests/small_programs.

foreach(name IN ITEMS compress_image find_pattern inverse_roots inverted_file mimo_batch pca reduce_colours report topics)
  add_executable(example_${name} ${name}.cpp)
  target_link_libraries(example_${name} PRIVATE paraxis::paraxis)
  paraxis_warnings(example_${name})
endforeach()

if(TARGET paraxis::io)
  foreach(name IN ITEMS compare_filters recognise_faces)
    add_executable(example_${name} ${name}.cpp)
    target_link_libraries(example_${name} PRIVATE paraxis::paraxis paraxis::io)
    paraxis_warnings(example_${name})
  endforeach()
endif()

if(TARGET paraxis::cuda)
  add_executable(example_pca_kmeans_gpu pca_kmeans_gpu.cpp)
  target_link_libraries(example_pca_kmeans_gpu PRIVATE paraxis::paraxis paraxis::cuda)
  paraxis_warnings(example_pca_kmeans_gpu)

  # It takes the headers alone, with none of the flags that the library's own kernels need.
  add_executable(example_point_normals point_normals.cu)
  target_include_directories(example_point_normals PRIVATE ${PROJECT_SOURCE_DIR}/include)
  set_target_properties(example_point_normals PROPERTIES CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY Shared)
  paraxis_warnings(example_point_normals)
endif()
