target_sources(paraxis_bench PRIVATE family.cpp iris.cpp ours.cpp python_peers.cpp rows.cpp table.cpp)
