# A library of its own comes last in the link, so the rest of the program never gets its copy of an inline function.
add_library(paraxis_bench_native_eigen STATIC native_eigen.cpp)
target_include_directories(paraxis_bench_native_eigen PRIVATE ..)
target_link_libraries(paraxis_bench_native_eigen PRIVATE Eigen3::Eigen OpenMP::OpenMP_CXX)
target_compile_definitions(paraxis_bench_native_eigen PRIVATE NDEBUG PARAXIS_EIGEN_VERSION="${Eigen3_VERSION}")
paraxis_warnings(paraxis_bench_native_eigen)
target_compile_options(paraxis_bench_native_eigen PRIVATE -O3 -march=${PARAXIS_BENCH_PEER_ARCH}
  $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)  # GCC 12 warns of its own AVX-512 intrinsics.

target_sources(paraxis_bench PRIVATE
  eigen_peers.cpp family.cpp judge.cpp measure.cpp ours_cpu.cpp problem.cpp python_peers.cpp rows.cpp
  solver_rows.cpp)
target_link_libraries(paraxis_bench PRIVATE paraxis_bench_native_eigen)

if(TARGET paraxis::cuda)
  target_sources(paraxis_bench PRIVATE cublas_product.cpp cusolver_peers.cpp ours_gpu.cpp)
  target_link_libraries(paraxis_bench PRIVATE CUDA::cublas CUDA::cusolver)
endif()
