# `cpack` makes an archive to unpack in any folder, and `cpack -G DEB` packages for this Debian or Ubuntu.

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_VENDOR paraxis)
set(CPACK_PACKAGE_CONTACT paraxis)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

# A package for each component, so that the library alone brings no CUDA and no MPI.
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_REPLACES "paraxis (<= 0.1.0)")  # It held every component.

macro(paraxis_debian_package component name description)
  set(CPACK_DEBIAN_${component}_PACKAGE_NAME ${name})
  set(CPACK_DEBIAN_${component}_DESCRIPTION ${description})
  set(depends ${ARGN})
  list(JOIN depends ", " CPACK_DEBIAN_${component}_PACKAGE_DEPENDS)
endmacro()

set(library "libparaxis-dev (= ${PROJECT_VERSION})")
set(runtime libc6 libstdc++6 libgomp1)
paraxis_debian_package(LIBRARY libparaxis-dev "PCA, SVD, k-means and correntropy filters for C++20." libeigen3-dev ${runtime})
paraxis_debian_package(IO libparaxis-io-dev "Readers and writers of tables, images and models." ${library}
  libboost-iostreams-dev libcsv-dev libjpeg-dev libpng-dev libzip-dev zlib1g-dev)
paraxis_debian_package(CUDA libparaxis-cuda-dev "The GPU back end. Install NVIDIA's CUDA toolkit beside it." ${library})
paraxis_debian_package(MPI libparaxis-mpi-dev "The back end that spans MPI ranks." ${library} libopenmpi-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SUGGESTS libboost-dev)  # For paraxis/stats.hpp as headers alone.

if(mpi IN_LIST paraxis_components)
  list(APPEND runtime openmpi-bin)
endif()
paraxis_debian_package(PROGRAM paraxis "The paraxis program, for tables and images." libcsv3 zlib1g
  libboost-iostreams${Boost_VERSION} "libjpeg62-turbo | libjpeg8" libpng16-16 "libzip4 | libzip5" ${runtime})
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION science)

include(CPack)
