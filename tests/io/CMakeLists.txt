# stb writes the test images, so that the decoders are checked against another library.
find_path(stb_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)

paraxis_add_test(paraxis_io_tests
  SOURCES arff_test.cpp changing_files_test.cpp columns_test.cpp compressed_test.cpp
    delimited_test.cpp image_test.cpp large_test.cpp
    message_test.cpp npy_test.cpp refusals_test.cpp sparse_test.cpp subset_test.cpp table_reader_test.cpp
    table_test.cpp totals_test.cpp transpose_test.cpp vecs_test.cpp write_test.cpp
  LIBRARIES paraxis::io Boost::iostreams ZLIB::ZLIB)
target_include_directories(paraxis_io_tests SYSTEM PRIVATE ${stb_INCLUDE_DIR})
target_compile_options(paraxis_io_tests PRIVATE -O0)  # The tables are tiny, and this compiles sooner.
target_compile_definitions(paraxis_io_tests PRIVATE PARAXIS_SPARSE_FILES="${PROJECT_SOURCE_DIR}/tests/fuzz/seeds/sparse")
