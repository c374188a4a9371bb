# Defines LAPACKE::LAPACKE: LAPACK's C interface, with 32-bit integers, and the LAPACK behind it.
# BLA_VENDOR chooses that LAPACK. No header is needed.
include(CheckCXXSourceCompiles)
include(CMakePushCheckState)
include(FindPackageHandleStandardArgs)

set(BLA_SIZEOF_INTEGER 4)
find_package(LAPACK QUIET)
find_library(LAPACKE_LIBRARY lapacke)
mark_as_advanced(LAPACKE_LIBRARY)

if(LAPACK_FOUND)
  # Some builds of OpenBLAS, and MKL, hold the C interface themselves.
  set(LAPACKE_LIBRARIES LAPACK::LAPACK)
  if(LAPACKE_LIBRARY)
    list(PREPEND LAPACKE_LIBRARIES ${LAPACKE_LIBRARY})
  endif()

  cmake_push_check_state(RESET)
  set(CMAKE_REQUIRED_LIBRARIES ${LAPACKE_LIBRARIES})
  set(CMAKE_REQUIRED_QUIET ON)
  check_cxx_source_compiles("extern \"C\" int LAPACKE_dsyevd(); int main() { return LAPACKE_dsyevd(); }" LAPACKE_LINKS)
  cmake_pop_check_state()
endif()

find_package_handle_standard_args(LAPACKE REQUIRED_VARS LAPACKE_LIBRARIES LAPACKE_LINKS)
if(NOT LAPACKE_FOUND)
  unset(LAPACKE_LINKS CACHE)  # Looks again next time.
elseif(NOT TARGET LAPACKE::LAPACKE)
  add_library(LAPACKE::LAPACKE INTERFACE IMPORTED)
  target_link_libraries(LAPACKE::LAPACKE INTERFACE ${LAPACKE_LIBRARIES})
endif()
