# Compiles and runs the manual's C++. A page's first block is a whole program, and its other blocks go on
# where that one's main ends.

set(CMAKE_UNITY_BUILD OFF)  # Which keeps these generated sources from clang-tidy.

# Sets `includes` and `body` from a page. Blocks that need the GPU part are left out where it is not built.
function(read_program page)
  file(READ ${page} text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  string(REGEX MATCH "```cpp\n([^`]*)int main\\(\\) {\n([^`]*)}\n```(.*)" _ "${text}")
  set(includes "${CMAKE_MATCH_1}" PARENT_SCOPE)
  set(body "${CMAKE_MATCH_2}")
  set(text "${CMAKE_MATCH_3}")
  while(text MATCHES "```cpp\n([^`]*)```(.*)")
    set(block "${CMAKE_MATCH_1}")
    set(text "${CMAKE_MATCH_2}")
    if(TARGET paraxis::cuda OR NOT block MATCHES "cuda")
      string(APPEND body "${block}")
    endif()
  endwhile()
  if(NOT body)
    message(FATAL_ERROR "${page} does not start its C++ with a whole program")
  endif()
  set(body "${body}" PARENT_SCOPE)
endfunction()

set(pages README.md docs/pca.md docs/primitives.md docs/svd.md docs/rotations.md docs/kmeans.md
  docs/scalers-and-scores.md docs/filters.md docs/statistics.md docs/plots.md docs/large-tables.md
  docs/leading-axes.md docs/sparse.md docs/fixed-size.md)
if(TARGET paraxis::io)
  list(APPEND pages docs/files.md docs/models.md)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/points.csv "name,x,y\nann,16,28\nbob,4,12\ncy,14,17\ndi,6,23\n")
endif()

set(all_includes "")
set(all_bodies "")
foreach(page IN LISTS pages)
  read_program(${PROJECT_SOURCE_DIR}/${page})
  string(APPEND all_includes "${includes}")
  string(APPEND all_bodies "{  // ${page}\n${body}}\n")
endforeach()
file(CONFIGURE OUTPUT manual.cpp CONTENT "@all_includes@int main() {\n@all_bodies@}\n" @ONLY)

add_executable(paraxis_manual ${CMAKE_CURRENT_BINARY_DIR}/manual.cpp)
target_compile_options(paraxis_manual PRIVATE -O0)
target_link_libraries(paraxis_manual PRIVATE
  paraxis::paraxis $<TARGET_NAME_IF_EXISTS:paraxis::cuda> $<TARGET_NAME_IF_EXISTS:paraxis::io>)
paraxis_warnings(paraxis_manual)
add_test(NAME "docs: the manual's C++ runs" COMMAND paraxis_manual)

# The program for several ranks has a main of its own, and is marked c++.
if(TARGET paraxis::mpi)
  file(READ ${PROJECT_SOURCE_DIR}/docs/large-tables.md text)
  string(REGEX MATCH "```c\\+\\+\n([^`]*)```" _ "${text}")
  file(CONFIGURE OUTPUT ranks.cpp CONTENT "@CMAKE_MATCH_1@" @ONLY)
  add_executable(paraxis_manual_ranks ${CMAKE_CURRENT_BINARY_DIR}/ranks.cpp)
  target_compile_options(paraxis_manual_ranks PRIVATE -O0)
  target_link_libraries(paraxis_manual_ranks PRIVATE paraxis::mpi)
  add_test(NAME "docs: the program for ranks runs"
    COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:paraxis_manual_ranks>)
  set_tests_properties("docs: the program for ranks runs" PROPERTIES ENVIRONMENT "${paraxis_local_mpi}")
endif()

set(name "docs: the API reference is current and complete")
find_package(Python3 3.10 COMPONENTS Interpreter)
find_program(PARAXIS_DOXYGEN doxygen)
if(Python3_FOUND AND PARAXIS_DOXYGEN)
  add_test(NAME "${name}"
    COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/docs/api/generate.py --check --doxygen ${PARAXIS_DOXYGEN})
else()
  paraxis_add_skipped_test("${name}" "Doxygen, or Python 3.10 or later, is absent")
endif()
