# paraxis::cuda: the CUDA back end, compiled for float and double so that its users need no nvcc.

include(${CMAKE_CURRENT_LIST_DIR}/nvcc.cmake)

set(oldest_cuda 12.0)  # The first with C++20.

if(PARAXIS_BUILD_CUDA STREQUAL "AUTO")
  find_package(CUDAToolkit ${oldest_cuda} QUIET)
  if(NOT CUDAToolkit_FOUND OR NOT CUDAToolkit_NVCC_EXECUTABLE OR NOT TARGET CUDA::cusolver)
    message(STATUS "paraxis: no CUDA toolkit of version ${oldest_cuda} or later, so no paraxis::cuda")
    return()
  endif()
else()
  find_package(CUDAToolkit ${oldest_cuda} REQUIRED)
endif()

if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})  # It need not be on the PATH.
endif()

if(PARAXIS_BUILD_CUDA STREQUAL "AUTO")
  paraxis_try_nvcc(complaint)
  if(complaint)
    message(STATUS "paraxis: nvcc cannot compile here, so no paraxis::cuda. It says: ${complaint}")
    return()
  endif()
endif()

paraxis_choose_architectures(architectures)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES ${architectures})
endif()
enable_language(CUDA)
message(STATUS "paraxis: CUDA architectures ${architectures}")

if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)  # CMake learned it in 3.25.2.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()

add_library(paraxis_cuda STATIC ${paraxis_gpu_sources})
add_library(paraxis::cuda ALIAS paraxis_cuda)
set_target_properties(paraxis_cuda PROPERTIES
  EXPORT_NAME cuda
  CUDA_ARCHITECTURES "${architectures}"
  CUDA_STANDARD 20
  CUDA_STANDARD_REQUIRED ON
  CUDA_RUNTIME_LIBRARY None)  # Linked by name below, which also works where CUDA is not a language.

# Hopper's own instructions need a target of their own, which its driver prefers to plain sm_90.
set_source_files_properties(src/kmeans/wgmma_filter.cu src/primitives/blas/digit_tiles.cu PROPERTIES
  COMPILE_OPTIONS "--generate-code=arch=compute_90a,code=sm_90a")

target_include_directories(paraxis_cuda PRIVATE ${PROJECT_SOURCE_DIR}/src/backend/cuda)
target_compile_definitions(paraxis_cuda PRIVATE PARAXIS_FOR_GPU)
target_compile_options(paraxis_cuda
  PUBLIC "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--expt-relaxed-constexpr;--extended-lambda>")
target_link_libraries(paraxis_cuda
  INTERFACE paraxis::paraxis
  PUBLIC paraxis_compiled CUDA::cudart  # Small problems are solved by the CPU's kernels.
  PRIVATE paraxis::host_libraries ${CMAKE_DL_LIBS})  # It loads cuBLAS and cuSOLVER when it needs them.
paraxis_compiled_library(paraxis_cuda)
