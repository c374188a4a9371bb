# Questions to settle before CUDA is enabled, since enable_language ends the run on any failure.

# Sets `complaint` to nvcc's first error on a small file of C++20, or to nothing if it compiles.
function(paraxis_try_nvcc complaint)
  set(${complaint} "" PARENT_SCOPE)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(CUDA IN_LIST languages OR PARAXIS_NVCC_WORKS)
    return()
  endif()

  set(nvcc ${CMAKE_CUDA_COMPILER})
  if(NOT nvcc)
    separate_arguments(nvcc NATIVE_COMMAND "$ENV{CUDACXX}")
  endif()
  separate_arguments(flags NATIVE_COMMAND "$ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS}")
  if(DEFINED ENV{CUDAHOSTCXX})
    list(APPEND flags -ccbin=$ENV{CUDAHOSTCXX})
  elseif(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND flags -ccbin=${CMAKE_CUDA_HOST_COMPILER})
  endif()

  set(trial ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/nvcc_trial)
  file(WRITE ${trial}.cu "#include <concepts>\n#include <cmath>\n__global__ void kernel() { static_assert(std::integral<int>); }\n")
  execute_process(COMMAND ${nvcc} ${flags} -std=c++20 -c ${trial}.cu -o ${trial}.o
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE errors)
  file(REMOVE ${trial}.cu ${trial}.o)
  if(status EQUAL 0)
    set(PARAXIS_NVCC_WORKS ON CACHE INTERNAL "nvcc compiled a small file")
  elseif(errors MATCHES "[^\n]*(error|fatal)[^\n]*")
    set(${complaint} "\"${CMAKE_MATCH_0}\"" PARENT_SCOPE)
  else()
    set(${complaint} "\"${status} ${errors}\"" PARENT_SCOPE)
  endif()
endfunction()

# Sets `architectures` to the user's, less any that are too old, or else to machine code for each family of cards
# and PTX for the later ones.
function(paraxis_choose_architectures architectures)
  set(chosen "${CMAKE_CUDA_ARCHITECTURES}")
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(chosen "$ENV{CUDAARCHS}")
  endif()

  # A project that enabled CUDA and chose nothing has nvcc's default, which CMake caches under this text.
  get_property(origin CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
  if(origin STREQUAL "CUDA architectures" AND chosen STREQUAL "$CACHE{CMAKE_CUDA_ARCHITECTURES}"
      AND chosen MATCHES "^(52|75)$" AND NOT DEFINED ENV{CUDAARCHS})
    set(chosen "")
  endif()
  if(chosen MATCHES "^all")  # It includes cards that are too old.
    set(chosen "")
  endif()
  list(FILTER chosen EXCLUDE REGEX "^([1-6][0-9]|7[0-4])(-|$)")

  if(chosen STREQUAL "" AND CUDAToolkit_VERSION VERSION_LESS 12.8)
    set(chosen 75-real 80-real 90)
  elseif(chosen STREQUAL "")
    set(chosen 75-real 80-real 90-real 100 120-real)
  endif()
  set(${architectures} "${chosen}" PARENT_SCOPE)
endfunction()
