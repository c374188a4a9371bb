# The objects alone need no libFuzzer, so that any build can lint them.
add_library(paraxis_fuzz_objects OBJECT EXCLUDE_FROM_ALL entry.cpp images.cpp model_mutator.cpp tables.cpp models.cpp)
target_include_directories(paraxis_fuzz_objects PRIVATE ${PROJECT_SOURCE_DIR}/src/io)
target_link_libraries(paraxis_fuzz_objects PUBLIC paraxis::io)
paraxis_warnings(paraxis_fuzz_objects)
if(NOT PARAXIS_SANITIZE OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  return()
endif()

# The assertions catch an index that is past a view's end, but still within its buffer.
set(watched -fsanitize=fuzzer-no-link -D_GLIBCXX_ASSERTIONS)
target_compile_options(paraxis_io PRIVATE ${watched})
target_compile_options(paraxis_saved_models PRIVATE ${watched})
# It holds every facade, which would take minutes to optimise.
set_source_files_properties(models.cpp PROPERTIES COMPILE_OPTIONS "${watched};-O0;-UNDEBUG" SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(paraxis_fuzz)
target_link_libraries(paraxis_fuzz PRIVATE paraxis_fuzz_objects)
target_link_options(paraxis_fuzz PRIVATE -fsanitize=fuzzer)

# A short run from the seeds. libFuzzer writes to the first folder that it is given, so they go as a list of files.
function(paraxis_add_fuzz_test reader runs seed_pattern)
  file(GLOB seeds CONFIGURE_DEPENDS ${seed_pattern})
  list(JOIN seeds , seeds)
  set(name "fuzz: ${reader}")
  add_test(NAME ${name} COMMAND paraxis_fuzz -seed=1 -runs=${runs} -seed_inputs=${seeds}
    -dict=${CMAKE_CURRENT_SOURCE_DIR}/words.dict -malloc_limit_mb=64 -timeout=60 -entropic=0 -verbosity=0 -print_funcs=0)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT PARAXIS_FUZZ=${reader})
endfunction()

paraxis_add_fuzz_test(delimited 1500 seeds/delimited/*)
paraxis_add_fuzz_test(arff 1500 seeds/arff/*)
paraxis_add_fuzz_test(npy 2000 seeds/npy/*)
paraxis_add_fuzz_test(sparse 3000 seeds/sparse/*)
paraxis_add_fuzz_test(vecs 2000 seeds/vecs/*)
paraxis_add_fuzz_test(long 50 seeds/long/*)
paraxis_add_fuzz_test(image 30000 seeds/image/*)
paraxis_add_fuzz_test(model 2000 ../models/v1/*-float64.safetensors)
