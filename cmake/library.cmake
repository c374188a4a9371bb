# paraxis::headers is the library as headers alone. paraxis::paraxis adds paraxis_compiled, which holds every
# entry point and CPU kernel for every scalar type, so that its users compile none of them.

add_library(paraxis_headers INTERFACE)
add_library(paraxis::headers ALIAS paraxis_headers)
set_target_properties(paraxis_headers PROPERTIES EXPORT_NAME headers)
target_compile_features(paraxis_headers INTERFACE cxx_std_20)
target_link_libraries(paraxis_headers INTERFACE Eigen3::Eigen paraxis::host_libraries)
set(system "")
if(NOT PROJECT_IS_TOP_LEVEL)
  set(system SYSTEM)  # As they are when installed.
endif()
target_include_directories(paraxis_headers ${system} INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# Every source in a family's folder is compiled. Its name says for what:
#   *entry_points.cpp    once for each executor
#   *.cu, *.cuda.cpp     for the GPU
#   any other .cpp       for the CPU
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.cpp src/*.cu)
list(FILTER sources EXCLUDE REGEX "^src/(io|cli)/")

# Without Boost.Math's headers, paraxis/stats.hpp cannot be used in any case.
find_path(PARAXIS_BOOST_INCLUDE_DIR boost/math/distributions/beta.hpp)
if(NOT PARAXIS_BOOST_INCLUDE_DIR)
  list(FILTER sources EXCLUDE REGEX "^src/stats/[^/]*$")
endif()

set(for_gpu "(\\.cu|\\.cuda\\.cpp|/backend/cuda/.*)$")
set(paraxis_cpu_sources ${sources})
set(paraxis_gpu_sources ${sources})
list(FILTER paraxis_cpu_sources EXCLUDE REGEX ${for_gpu})
list(FILTER paraxis_gpu_sources INCLUDE REGEX "${for_gpu}|entry_points\\.cpp$")

# Sources that instantiate the same templates share a unit. The first pattern that matches names it.
function(paraxis_share_unit unit pattern)
  foreach(source IN LISTS sources)
    get_source_file_property(group ${source} UNITY_GROUP)
    if(source MATCHES "^src/${pattern}\\.cpp$" AND NOT group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
    endif()
  endforeach()
endfunction()
paraxis_share_unit(cuda_host "(.*\\.cuda|backend/cuda/.*)")
paraxis_share_unit(primitive_kernels "primitives/.*/cpu")
paraxis_share_unit(kmeans "kmeans/.*(entry_points|agreement)")
paraxis_share_unit(decompositions "(eigh|svd|pca|stats|primitives)/.*entry_points")

# What the compiled libraries have in common. They never see Eigen, whose alignment and allocation depend on
# the -m flags, so they can be linked with objects that are built with any.
function(paraxis_compiled_library target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O2>)  # Stays fast in a project that sets no build type.
  paraxis_warnings(${target})
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-Wconversion;-Wno-sign-conversion>")  # Users compile this code too.
endfunction()

add_library(paraxis_compiled STATIC ${paraxis_cpu_sources})
set_target_properties(paraxis_compiled PROPERTIES EXPORT_NAME compiled OUTPUT_NAME paraxis)
target_compile_definitions(paraxis_compiled PUBLIC PARAXIS_COMPILED)
target_link_libraries(paraxis_compiled PRIVATE paraxis::host_libraries)
if(PARAXIS_BOOST_INCLUDE_DIR)
  target_include_directories(paraxis_compiled SYSTEM PRIVATE ${PARAXIS_BOOST_INCLUDE_DIR})
endif()
paraxis_compiled_library(paraxis_compiled)

add_library(paraxis INTERFACE)
add_library(paraxis::paraxis ALIAS paraxis)
target_link_libraries(paraxis INTERFACE paraxis::headers)
if(PARAXIS_PRECOMPILE)
  target_link_libraries(paraxis INTERFACE paraxis_compiled)
elseif(NOT PARAXIS_INSTALL)
  set_target_properties(paraxis_compiled PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
