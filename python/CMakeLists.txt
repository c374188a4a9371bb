# The package's compiled module. A build outside pip leaves the whole package in python/ of its folder.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
if(NOT nanobind_DIR)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(nanobind 3 CONFIG REQUIRED)
if(NOT PARAXIS_BOOST_INCLUDE_DIR)
  message(FATAL_ERROR "The Python package needs Boost.Math's headers, which Debian has in libboost-dev")
endif()

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
# With nanobind's back end in a package of its own, one wheel serves every Python from 3.10.
nanobind_add_module(paraxis_python BACKEND_MODULE nanobind_backend BACKEND_PYPI nanobind_backend
  NB_SUPPRESS_WARNINGS NOMINSIZE PROTECT_STACK ${sources})
set(package ${CMAKE_CURRENT_BINARY_DIR}/paraxis)
set_target_properties(paraxis_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
target_include_directories(paraxis_python SYSTEM PRIVATE ${PARAXIS_BOOST_INCLUDE_DIR})
target_link_options(paraxis_python PRIVATE "$<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>")
paraxis_warnings(paraxis_python)

if(TARGET paraxis_cuda)
  # By its file, since the target would bring CUDA's shared runtime, without which the package could not be imported.
  add_dependencies(paraxis_python paraxis_cuda)
  target_link_libraries(paraxis_python PRIVATE $<TARGET_FILE:paraxis_cuda> CUDA::cudart_static)
  target_compile_definitions(paraxis_python PRIVATE PARAXIS_PYTHON_CUDA)
  # Where cuBLAS and cuSOLVER are looked for: in NVIDIA's wheels, and then in the toolkit.
  set(places cu${CUDAToolkit_VERSION_MAJOR} cublas cusolver)
  list(TRANSFORM places REPLACE ".+" "$ORIGIN/../nvidia/\\0/lib")
  set_target_properties(paraxis_python PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "${places};${CUDAToolkit_LIBRARY_DIR};/usr/local/cuda/lib64")
endif()
target_link_libraries(paraxis_python PRIVATE paraxis::headers paraxis_compiled paraxis_saved_models)

if(SKBUILD)
  install(TARGETS paraxis_python LIBRARY DESTINATION paraxis)
else()
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/paraxis paraxis/*.*)
  file(MAKE_DIRECTORY ${package})
  foreach(module IN LISTS modules)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/paraxis/${module} ${package}/${module} SYMBOLIC)
  endforeach()
endif()
