target_sources(paraxis_bench PRIVATE family.cpp judge.cpp ours.cpp python_peers.cpp rows.cpp table.cpp)
