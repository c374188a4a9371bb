# Compiles each header that users include alone, and then all the headers together as headers alone. The objects
# are linked twice, to expose a missing `inline`.

set(include ${PROJECT_SOURCE_DIR}/include)
file(GLOB public CONFIGURE_DEPENDS RELATIVE ${include}
  ${include}/paraxis/*.hpp ${include}/paraxis/backend/*.hpp ${include}/paraxis/io/*.hpp)
file(GLOB_RECURSE all CONFIGURE_DEPENDS RELATIVE ${include} ${include}/*.hpp)
if(NOT TARGET paraxis::mpi)
  list(FILTER public EXCLUDE REGEX "/backend/distributed")
  list(FILTER all EXCLUDE REGEX "/backend/(distributed|mpi/)")
endif()

file(CONFIGURE OUTPUT main.cpp CONTENT "int main() {}\n")
add_library(paraxis_header_objects OBJECT)
add_executable(paraxis_header_check ${CMAKE_CURRENT_BINARY_DIR}/main.cpp)
target_link_libraries(paraxis_header_check PRIVATE paraxis_header_objects $<TARGET_OBJECTS:paraxis_header_objects>)
add_test(NAME "headers: each stands alone and links twice" COMMAND paraxis_header_check)

function(add_unit name)
  list(JOIN ARGN ">\n#include <" headers)
  file(CONFIGURE OUTPUT ${name} CONTENT "#include <${headers}>\n")
  target_sources(paraxis_header_objects PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name})
endfunction()

foreach(header IN LISTS public)
  add_unit(${header}.cpp ${header})
endforeach()
add_unit(all.cpp paraxis/paraxis.hpp paraxis/stats.hpp ${all})
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/all.cpp PROPERTIES COMPILE_OPTIONS -UPARAXIS_COMPILED)
if(TARGET paraxis::cuda)
  file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE ${include} ${include}/*.cuh)
  add_unit(all.cu ${kernels} paraxis/paraxis.hpp)
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/all.cu PROPERTIES COMPILE_OPTIONS -UPARAXIS_COMPILED)
endif()

set_target_properties(paraxis_header_objects PROPERTIES UNITY_BUILD OFF CUDA_STANDARD 20 CUDA_ARCHITECTURES 80-virtual)
target_link_libraries(paraxis_header_objects PUBLIC
  paraxis::paraxis $<TARGET_NAME_IF_EXISTS:paraxis::cuda> $<TARGET_NAME_IF_EXISTS:paraxis::mpi>)
target_compile_options(paraxis_header_objects PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:-O0>
  $<$<COMPILE_LANGUAGE:CUDA>:-diag-suppress=20012>)  # A warning that Eigen 3.4 raises.
paraxis_warnings(paraxis_header_objects)

find_package(Python3 3.10 COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME "headers: includes point one way" COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_layers.py)
else()
  paraxis_add_skipped_test("headers: includes point one way" "there is no Python")
endif()
