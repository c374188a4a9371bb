find_package(benchmark REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_executable(paraxis_bench machine.cpp main.cpp measure.cpp ours.cpp peer.cpp report.cpp rows.cpp table.cpp)
target_link_libraries(paraxis_bench PRIVATE paraxis::paraxis benchmark::benchmark OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
target_compile_definitions(paraxis_bench PRIVATE PARAXIS_PEERS_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/peers/serve.py")
paraxis_warnings(paraxis_bench)

if(TARGET paraxis::cuda)
  target_link_libraries(paraxis_bench PRIVATE paraxis::cuda)
  target_compile_definitions(paraxis_bench PRIVATE PARAXIS_BENCH_CUDA)
endif()
