# Sets stb_INCLUDE_DIR, which holds stb_image.h.
include(FindPackageHandleStandardArgs)

find_path(stb_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb)
mark_as_advanced(stb_INCLUDE_DIR)
find_package_handle_standard_args(stb
  REQUIRED_VARS stb_INCLUDE_DIR
  REASON_FAILURE_MESSAGE "paraxis::io needs stb_image.h (libstb-dev on Debian and Ubuntu)")
