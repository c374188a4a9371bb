target_sources(paraxis_bench PRIVATE family.cpp fits.cpp nearest.cpp python_side.cpp rows.cpp)
