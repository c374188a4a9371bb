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

# Compiles each header alone, and links the objects twice to expose a missing `inline`.
function(paraxis_add_header_test name)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS
    RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/*.hpp)
  if(NOT TARGET paraxis::mpi)
    list(FILTER headers EXCLUDE REGEX "/backend/(distributed|mpi/)")
  endif()
  set(directory ${CMAKE_CURRENT_BINARY_DIR}/headers)
  set(sources "")
  foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT ${directory}/${header}.cpp CONTENT "#include <${header}>\n")
    list(APPEND sources ${directory}/${header}.cpp)
  endforeach()

  if(TARGET paraxis::cuda)
    file(GLOB_RECURSE cuda_headers CONFIGURE_DEPENDS
      RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/*.cuh)
    foreach(header IN LISTS cuda_headers ITEMS paraxis/paraxis.hpp)
      file(CONFIGURE OUTPUT ${directory}/${header}.cu CONTENT "#include <${header}>\n")
      list(APPEND sources ${directory}/${header}.cu)
    endforeach()
  endif()

  add_library(${name}_objects OBJECT ${sources})
  set_target_properties(${name}_objects PROPERTIES CUDA_STANDARD 20 CUDA_ARCHITECTURES 80-virtual)
  target_link_libraries(${name}_objects PUBLIC
    paraxis::paraxis $<TARGET_NAME_IF_EXISTS:paraxis::cuda> $<TARGET_NAME_IF_EXISTS:paraxis::mpi>)
  target_compile_options(${name}_objects PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-O0>
    $<$<COMPILE_LANGUAGE:CUDA>:-diag-suppress=20012>)  # A warning that Eigen 3.4 raises.
  paraxis_warnings(${name}_objects)

  file(CONFIGURE OUTPUT ${directory}/main.cpp CONTENT "int main() {}\n")
  add_executable(${name} ${directory}/main.cpp)
  target_link_libraries(${name} PRIVATE ${name}_objects $<TARGET_OBJECTS:${name}_objects>)
  add_test(NAME "headers: each stands alone and links twice" COMMAND ${name})
endfunction()
