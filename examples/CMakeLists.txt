add_executable(example_pca pca.cpp)
target_link_libraries(example_pca PRIVATE paraxis::paraxis)
paraxis_warnings(example_pca)
