target_sources(paraxis_bench PRIVATE reading.cpp)
target_link_libraries(paraxis_bench PRIVATE paraxis::io)
target_compile_definitions(paraxis_bench PRIVATE PARAXIS_BENCH_IO)
