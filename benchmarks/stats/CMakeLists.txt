target_sources(paraxis_bench PRIVATE statistics.cpp)
