target_sources(paraxis_bench PRIVATE family.cpp measure.cpp ours.cpp python_peers.cpp rows.cpp table.cpp)
