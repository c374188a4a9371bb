# One run of the compiler serves every case, since reading the headers takes most of its time.
set(includes ${PROJECT_SOURCE_DIR}/include $<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>)
add_test(NAME "misuse: each mistake gives a readable compile error"
  COMMAND ${CMAKE_COMMAND}
    -DCOMPILER=${CMAKE_CXX_COMPILER} -DCOMPILER_ID=${CMAKE_CXX_COMPILER_ID} "-DINCLUDES=${includes}"
    -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/cases.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/expect_errors.cmake)
