paraxis_add_test(paraxis_io_tests
  SOURCES arff_test.cpp changing_files_test.cpp delimited_test.cpp image_test.cpp large_test.cpp
    message_test.cpp npy_test.cpp refusals_test.cpp subset_test.cpp table_reader_test.cpp table_test.cpp write_test.cpp
  LIBRARIES paraxis::io ZLIB::ZLIB)
target_include_directories(paraxis_io_tests SYSTEM PRIVATE ${stb_INCLUDE_DIR})
target_compile_options(paraxis_io_tests PRIVATE -O0)  # The tables are tiny, and this compiles sooner.
