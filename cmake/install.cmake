include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/paraxis)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)

install(DIRECTORY include/paraxis TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
if(TARGET paraxis_cli)
  install(TARGETS paraxis_cli COMPONENT program)
endif()

# One file of targets for each component, so that a user needs only the dependencies of those asked for.
install(TARGETS paraxis paraxis_headers paraxis_compiled EXPORT paraxis-targets)
install(EXPORT paraxis-targets NAMESPACE paraxis:: DESTINATION ${package_dir})
foreach(component IN LISTS paraxis_components)
  install(TARGETS paraxis_${component} EXPORT paraxis-${component}-targets COMPONENT ${component})
  install(EXPORT paraxis-${component}-targets NAMESPACE paraxis:: DESTINATION ${package_dir} COMPONENT ${component})
endforeach()

configure_file(cmake/paraxis-config.cmake.in paraxis-config.cmake @ONLY)
write_basic_package_version_file(paraxis-config-version.cmake COMPATIBILITY SameMajorVersion)
install(
  FILES
    ${PROJECT_BINARY_DIR}/paraxis-config.cmake
    ${PROJECT_BINARY_DIR}/paraxis-config-version.cmake
    cmake/host-libraries.cmake
  DESTINATION ${package_dir})
install(DIRECTORY cmake/modules DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/packaging.cmake)
endif()
