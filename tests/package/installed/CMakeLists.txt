# A user's project that finds an installed paraxis. It never enables the CUDA language.
cmake_minimum_required(VERSION 3.22)
project(installed LANGUAGES CXX)

find_package(paraxis 0.1 REQUIRED COMPONENTS ${COMPONENTS} OPTIONAL_COMPONENTS unheard_of)
if(paraxis_unheard_of_FOUND)
  message(FATAL_ERROR "paraxis claims a component that it does not have")
endif()

add_executable(use_cpu ../use_cpu.cpp)
target_link_libraries(use_cpu PRIVATE paraxis::paraxis)

foreach(component IN LISTS COMPONENTS)
  add_executable(use_${component} ../use_${component}.cpp)
  target_link_libraries(use_${component} PRIVATE paraxis::${component})
endforeach()
