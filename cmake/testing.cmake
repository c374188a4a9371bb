find_package(Catch2 REQUIRED)
include(Catch)

get_filename_component(shared_default ${PROJECT_SOURCE_DIR}/../shared ABSOLUTE)
set(PARAXIS_SHARED_DIR ${shared_default} CACHE PATH "Large test data and cases; tests skip what is absent")
set(paraxis_skip_status 77)

# Keeps Open MPI to shared memory and loopback, and lets it run on few cores and in a container.
set(paraxis_local_mpi
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
  OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1)

add_library(paraxis_test_support STATIC ${PROJECT_SOURCE_DIR}/tests/support/main.cpp)
target_include_directories(paraxis_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(paraxis_test_support
  PUBLIC PARAXIS_SHARED_DIR="${PARAXIS_SHARED_DIR}"
  PRIVATE PARAXIS_SKIP_STATUS=${paraxis_skip_status})
target_compile_options(paraxis_test_support PRIVATE -O0)  # Catch2 2 is compiled here, and needs no speed.
target_link_libraries(paraxis_test_support PUBLIC Catch2::Catch2)
paraxis_warnings(paraxis_test_support)

# paraxis_add_test(NAME SOURCES ... LIBRARIES ...)
# A Catch2 program. Each case is a CTest test of its own, so that one can be skipped while the others pass.
function(paraxis_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE paraxis_test_support ${arg_LIBRARIES})
  paraxis_warnings(${name})
  catch_discover_tests(${name} TEST_PREFIX "${name}: " PROPERTIES SKIP_RETURN_CODE ${paraxis_skip_status})
endfunction()

# Stands in CTest's report for tests that this build cannot have.
function(paraxis_add_skipped_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped")
endfunction()
