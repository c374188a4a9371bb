# Defines zip::zip, for libzip. Its own package file fails on Debian without its command-line tools.
include(FindPackageHandleStandardArgs)

find_path(zip_INCLUDE_DIR zip.h)
find_library(zip_LIBRARY zip)
mark_as_advanced(zip_INCLUDE_DIR zip_LIBRARY)
find_package_handle_standard_args(zip
  REQUIRED_VARS zip_LIBRARY zip_INCLUDE_DIR
  REASON_FAILURE_MESSAGE "paraxis::io needs libzip (libzip-dev on Debian and Ubuntu)")

if(zip_FOUND AND NOT TARGET zip::zip)
  add_library(zip::zip UNKNOWN IMPORTED)
  set_target_properties(zip::zip PROPERTIES
    IMPORTED_LOCATION ${zip_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${zip_INCLUDE_DIR})
endif()
