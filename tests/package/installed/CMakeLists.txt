# A user's project that finds an installed paraxis. It never enables the CUDA language.
cmake_minimum_required(VERSION 3.22)
project(installed LANGUAGES CXX)

find_package(paraxis 0.1 REQUIRED COMPONENTS ${COMPONENTS} OPTIONAL_COMPONENTS unheard_of)
if(paraxis_unheard_of_FOUND)
  message(FATAL_ERROR "paraxis claims a component that it does not have")
endif()

add_executable(use_cpu ../use_cpu.cpp)
target_link_libraries(use_cpu PRIVATE paraxis::paraxis)

add_executable(use_headers ../use_cpu.cpp)
target_link_libraries(use_headers PRIVATE paraxis::headers)

foreach(name IN ITEMS native unaligned)
  add_executable(use_${name} ../use_results.cpp)
  target_link_libraries(use_${name} PRIVATE paraxis::paraxis)
endforeach()
target_compile_options(use_native PRIVATE -O1 -march=native)
target_compile_definitions(use_unaligned PRIVATE EIGEN_DONT_ALIGN EIGEN_DEFAULT_TO_ROW_MAJOR)

foreach(component IN LISTS COMPONENTS)
  add_executable(use_${component} ../use_${component}.cpp)
  target_link_libraries(use_${component} PRIVATE paraxis::${component})
endforeach()
