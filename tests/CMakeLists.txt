include(${PROJECT_SOURCE_DIR}/cmake/testing.cmake)

file(GLOB references CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} support/*.cpp)
list(REMOVE_ITEM references support/main.cpp)
file(GLOB cases CONFIGURE_DEPENDS core/*.cpp backend/*.cpp data/*.cpp primitives/*.cpp eigh/*.cpp svd/*.cpp pca/*.cpp
  kmeans/*.cpp cmace/*.cpp stats/*.cpp ranks/*.cpp robustness/*.cpp)
if(NOT TARGET paraxis::mpi)
  list(FILTER cases EXCLUDE REGEX "/ranks/[^/]*$")
endif()
if(TARGET paraxis::io)
  list(APPEND cases models/damage.cpp models/refusals.cpp models/round_trips.cpp)
endif()

add_library(paraxis_test_rig INTERFACE)
target_include_directories(paraxis_test_rig INTERFACE ${PROJECT_SOURCE_DIR}/examples)
target_compile_definitions(paraxis_test_rig INTERFACE PARAXIS_MODELS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/models")
target_link_libraries(paraxis_test_rig INTERFACE paraxis_test_support paraxis::paraxis
  $<TARGET_NAME_IF_EXISTS:paraxis::cuda> $<TARGET_NAME_IF_EXISTS:paraxis::io> $<TARGET_NAME_IF_EXISTS:paraxis::mpi>)
if(TARGET paraxis::cuda)
  target_compile_definitions(paraxis_test_rig INTERFACE PARAXIS_TEST_CUDA)
else()
  paraxis_add_skipped_test("paraxis_tests: the GPU cases" "built without CUDA")
endif()

add_library(paraxis_test_references OBJECT ${references})
target_link_libraries(paraxis_test_references PRIVATE paraxis_test_rig)
paraxis_warnings(paraxis_test_references)
# The references are not under test. With GCC, Eigen allocates differently under a sanitizer, so all must have it.
if(PARAXIS_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  target_compile_options(paraxis_test_references PRIVATE -fno-sanitize=all)
endif()

# The cases need no speed. They come last, so that the linker keeps the optimised copy of an inline function.
paraxis_add_test(paraxis_tests
  SOURCES $<TARGET_OBJECTS:paraxis_test_references> ${cases}
  LIBRARIES paraxis_test_rig)
target_compile_options(paraxis_tests PRIVATE -O0)
set_target_properties(paraxis_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 20)

if(TARGET paraxis::mpi)
  add_subdirectory(ranks)
else()
  paraxis_add_skipped_test("mpi: local ranks" "built without MPI")
endif()
if(TARGET paraxis_io)
  add_subdirectory(io)
  add_subdirectory(fuzz)
endif()

# What follows tests how paraxis is built and used, which sanitizers would only repeat.
if(PARAXIS_SANITIZE)
  return()
endif()

if(TARGET paraxis_cli)
  add_subdirectory(cli)
endif()
add_subdirectory(docs)
add_subdirectory(headers)
add_subdirectory(misuse)
add_subdirectory(package)
add_subdirectory(python)
add_subdirectory(scoreboard)
add_subdirectory(small_programs)

if(TARGET example_pca)
  add_test(NAME "examples: pca prints the variances of Iris" COMMAND example_pca)
  set_tests_properties("examples: pca prints the variances of Iris" PROPERTIES
    PASS_REGULAR_EXPRESSION "Variances: 4\\.228241706  0\\.2426707479  0\\.07820950004  0\\.02383509297\n")

  set(name "examples: report writes Iris's page")
  add_test(NAME "${name}" COMMAND example_report iris.html)
  set_tests_properties("${name}" PROPERTIES PASS_REGULAR_EXPRESSION "holds 95\\.81% .*iris\\.html")

  set(name "examples: compress_image's error falls as the rank grows")
  add_test(NAME "${name}" COMMAND example_compress_image)
  set_tests_properties("${name}" PROPERTIES
    PASS_REGULAR_EXPRESSION " 1 +0\\.7% +22\\.9.%\n.* 10 +7\\.3% +5\\.8.%\n.* 50 +36\\.5% +1\\.8.%\n")

  # The mean capacity of a 4 x 4 Rayleigh channel at 10 dB is 10.94 bit/s/Hz, by Telatar's integral.
  set(name "examples: mimo_batch finds the mean capacity in spite of a bad matrix")
  add_test(NAME "${name}" COMMAND example_mimo_batch)
  set_tests_properties("${name}" PROPERTIES
    PASS_REGULAR_EXPRESSION "\n\nLeft out channel 7: non_finite\nMean capacity: 10\\.9[2-6] ")

  set(name "examples: inverse_roots inverts statistics of low rank")
  add_test(NAME "${name}" COMMAND example_inverse_roots)
  set_tests_properties("${name}" PROPERTIES PASS_REGULAR_EXPRESSION "with 0 failures\n.* I: 0\\.00[01]\n")

  set(name "examples: inverted_file finds more of the nearest vectors as it probes more lists")
  add_test(NAME "${name}" COMMAND example_inverted_file)
  set_tests_properties("${name}" PROPERTIES
    PASS_REGULAR_EXPRESSION " 1 +[3-6].%\n +4 +[7-9].%\n +16 +(9.|100)%\n")

  # scikit-learn's errors on the same picture are 14.35%, 4.42% and 0.91%.
  set(name "examples: reduce_colours' error falls as the palette grows")
  add_test(NAME "${name}" COMMAND example_reduce_colours)
  set_tests_properties("${name}" PROPERTIES
    PASS_REGULAR_EXPRESSION " 2 +14\\.3.%\n.* 8 +4\\.4.%\n.* 64 +0\\.9.%\n")

  set(name "examples: topics finds the rarest subject that it planted")
  add_test(NAME "${name}" COMMAND example_topics)
  set_tests_properties("${name}" PROPERTIES PASS_REGULAR_EXPRESSION "\n1000 documents: violin chord tempo\n")

  set(name "examples: find_pattern finds the two copies that it planted")
  add_test(NAME "${name}" COMMAND example_find_pattern)
  set_tests_properties("${name}" PROPERTIES
    PASS_REGULAR_EXPRESSION "Score\n( 20      30 [^\n]*\n110     170|110     170 [^\n]*\n 20      30) ")

  set(name "examples: point_normals finds a sphere's normals inside a kernel")
  if(TARGET example_point_normals)
    add_test(NAME "${name}" COMMAND example_point_normals)
    set_tests_properties("${name}" PROPERTIES
      PASS_REGULAR_EXPRESSION "within 0\\.[01]. degrees" SKIP_REGULAR_EXPRESSION "Skipped")
  else()
    paraxis_add_skipped_test("${name}" "built without CUDA")
  endif()

  set(name "examples: pca_kmeans_gpu finds the groups that it planted")
  if(TARGET example_pca_kmeans_gpu)
    add_test(NAME "${name}" COMMAND example_pca_kmeans_gpu)
    set_tests_properties("${name}" PROPERTIES
      PASS_REGULAR_EXPRESSION "Sizes: 10000 20000 30000 40000\n" SKIP_REGULAR_EXPRESSION "Skipped")
  else()
    paraxis_add_skipped_test("${name}" "built without CUDA")
  endif()
endif()
