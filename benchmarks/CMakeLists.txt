find_package(benchmark REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

set(PARAXIS_BENCH_PEER_ARCH native CACHE STRING "The -march of Eigen as a peer: that of the machine it will run on")

add_executable(paraxis_bench command_line.cpp machine.cpp main.cpp memory.cpp peer.cpp results_file.cpp)
target_include_directories(paraxis_bench PRIVATE . ../examples/data)
target_link_libraries(paraxis_bench PRIVATE
  paraxis::paraxis benchmark::benchmark nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
target_compile_definitions(paraxis_bench PRIVATE PARAXIS_PEERS_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/peers/serve.py")
paraxis_warnings(paraxis_bench)

if(TARGET paraxis::cuda)
  target_link_libraries(paraxis_bench PRIVATE paraxis::cuda)
  target_compile_definitions(paraxis_bench PRIVATE PARAXIS_BENCH_CUDA)
endif()

add_subdirectory(cmace)
add_subdirectory(kmeans)
add_subdirectory(limits)
add_subdirectory(pca)
add_subdirectory(scaling)
add_subdirectory(slow_fp64)
add_subdirectory(svd)
add_subdirectory(tables)
add_subdirectory(threads)
