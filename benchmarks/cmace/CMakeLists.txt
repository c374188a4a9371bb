target_sources(paraxis_bench PRIVATE family.cpp images.cpp)
