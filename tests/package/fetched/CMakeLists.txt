# A user's project that fetches paraxis from git. It never enables the CUDA language.
cmake_minimum_required(VERSION 3.22)
project(fetched LANGUAGES CXX)

set(settings_before "${CMAKE_BUILD_TYPE} ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE}")

include(FetchContent)
FetchContent_Declare(paraxis GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(paraxis)

if(NOT settings_before STREQUAL "${CMAKE_BUILD_TYPE} ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE}")
  message(FATAL_ERROR "paraxis changed this project's build type or flags")
endif()

add_executable(use_cpu ../use_cpu.cpp)
target_link_libraries(use_cpu PRIVATE paraxis::paraxis)

if(TARGET paraxis::cuda)
  add_executable(use_cuda EXCLUDE_FROM_ALL ../use_cuda.cpp)
  target_link_libraries(use_cuda PRIVATE paraxis::cuda)
endif()
