# `cpack` makes an archive to unpack in any folder, and `cpack -G DEB` a package for this Debian or Ubuntu.

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_VENDOR paraxis)
set(CPACK_PACKAGE_CONTACT paraxis)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "PCA, SVD, k-means and correntropy filters: a C++20 library, and a program for tables.")

# What users' own builds need. These bring the libraries that the program loads, but for CUDA's.
set(depends libeigen3-dev libboost-dev libc6 libstdc++6 libgomp1)
if(io IN_LIST paraxis_components)
  list(APPEND depends libcsv-dev zlib1g-dev)
endif()
if(mpi IN_LIST paraxis_components)
  list(APPEND depends libopenmpi-dev)
endif()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

include(CPack)
