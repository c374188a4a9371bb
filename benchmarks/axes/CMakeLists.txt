target_sources(paraxis_bench PRIVATE family.cpp kmeans.cpp pca.cpp tables.cpp)
