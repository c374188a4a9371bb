# Defines csv::csv, for libcsv.
include(FindPackageHandleStandardArgs)

find_path(csv_INCLUDE_DIR csv.h)
find_library(csv_LIBRARY csv)
mark_as_advanced(csv_INCLUDE_DIR csv_LIBRARY)
find_package_handle_standard_args(csv
  REQUIRED_VARS csv_LIBRARY csv_INCLUDE_DIR
  REASON_FAILURE_MESSAGE "paraxis::io needs libcsv (libcsv-dev on Debian and Ubuntu)")

if(csv_FOUND AND NOT TARGET csv::csv)
  add_library(csv::csv UNKNOWN IMPORTED)
  set_target_properties(csv::csv PROPERTIES
    IMPORTED_LOCATION ${csv_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${csv_INCLUDE_DIR})
endif()
