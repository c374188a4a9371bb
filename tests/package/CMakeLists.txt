# The ways into paraxis, each tried as a user would.

set(environment
  CMAKE=${CMAKE_COMMAND}
  CPACK=${CMAKE_CPACK_COMMAND}
  CMAKE_GENERATOR=Ninja
  CXX=${CMAKE_CXX_COMPILER}
  SOURCE_DIR=${PROJECT_SOURCE_DIR}
  BINARY_DIR=${PROJECT_BINARY_DIR}
  UNPACKED=${CMAKE_CURRENT_BINARY_DIR}/unpacked
  ${paraxis_local_mpi})
if(TARGET paraxis::cuda)
  list(APPEND environment CUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/..)
endif()

# The test is reported as skipped unless this build has the target that it needs.
function(add_package_test name needed_target)
  if(NOT TARGET ${needed_target})
    paraxis_add_skipped_test("package: ${name}" "built without ${needed_target}")
    return()
  endif()
  add_test(NAME "package: ${name}" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/as_user.sh ${ARGN})
  set_tests_properties("package: ${name}" PROPERTIES ENVIRONMENT "${environment}" SKIP_REGULAR_EXPRESSION "Skipped: ")
endfunction()

get_target_property(eigen_include Eigen3::Eigen INTERFACE_INCLUDE_DIRECTORIES)
add_package_test("the README's program and command" paraxis::paraxis readme ${eigen_include})
add_package_test("the README's program gives no warning at -O3" paraxis::paraxis no_warnings ${eigen_include})
add_package_test("the README's program gives Clang no warning" paraxis::paraxis no_clang_warnings ${eigen_include})
add_package_test("no OpenMP, and Eigen row-major" paraxis::paraxis bare_compiler ${eigen_include} -DEIGEN_DEFAULT_TO_ROW_MAJOR)
add_package_test("-ffast-math keeps the checks, or does not compile" paraxis::paraxis fast_math ${eigen_include})
add_package_test("FetchContent" paraxis::paraxis fetch_content)
add_package_test("FetchContent links cuda" paraxis::cuda fetch_content_cuda)
add_package_test("a project's CUDA settings" paraxis::cuda cuda_settings)
add_package_test("pip builds a wheel from a git URL, which runs in a new environment" paraxis_python wheel ${Python_EXECUTABLE})

function(add_installed_test name)
  add_package_test("${name}" ${ARGN})
  set_tests_properties("package: ${name}" PROPERTIES FIXTURES_REQUIRED unpacked)
endfunction()

if(PARAXIS_INSTALL AND PROJECT_IS_TOP_LEVEL)
  add_package_test("CPack's archive" paraxis::paraxis unpack)
  set_tests_properties("package: CPack's archive" PROPERTIES FIXTURES_SETUP unpacked)
  add_installed_test("find_package" paraxis::paraxis find_package)
  add_installed_test("find_package, as headers alone" paraxis::paraxis find_headers)
  add_installed_test("objects of any -m flags link and run together" paraxis::paraxis mixed_flags)
add_installed_test("a program by Clang links the library" paraxis::paraxis clang_links ${eigen_include})
  add_package_test("Debian's library package brings no CUDA or MPI" paraxis::paraxis debian)
  add_installed_test("find_package with io" paraxis::io find_package io)
  add_installed_test("find_package with cuda" paraxis::cuda find_package cuda)
  add_installed_test("find_package with mpi" paraxis::mpi find_package mpi)
  add_installed_test("find_package names a missing component" paraxis::paraxis missing_component)
  add_installed_test("the manual's CMake" paraxis::io manual)
endif()
