# paraxis::mpi: what paraxis/backend/distributed.hpp needs. It has nothing to compile.

set(MPI_CXX_SKIP_MPICXX ON)  # Only MPI's C functions are called.
if(PARAXIS_BUILD_MPI STREQUAL "AUTO")
  find_package(MPI 3 QUIET COMPONENTS CXX)
  if(NOT MPI_CXX_FOUND)
    message(STATUS "paraxis: no MPI of version 3 or later, so no paraxis::mpi")
    return()
  endif()
else()
  find_package(MPI 3 REQUIRED COMPONENTS CXX)
endif()

add_library(paraxis_mpi INTERFACE)
add_library(paraxis::mpi ALIAS paraxis_mpi)
set_target_properties(paraxis_mpi PROPERTIES EXPORT_NAME mpi)
target_link_libraries(paraxis_mpi INTERFACE paraxis::paraxis MPI::MPI_CXX)
