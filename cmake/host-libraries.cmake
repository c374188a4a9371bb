# Defines paraxis::host_libraries, which carries threads, and OpenMP where it is wanted and found, and lists the
# latter in paraxis_host_libraries. The installed package calls this again, for the user's compiler.
function(paraxis_find_host_libraries)
  if(NOT TARGET paraxis::host_libraries)
    add_library(paraxis::host_libraries INTERFACE IMPORTED)
  endif()
  find_package(Threads QUIET REQUIRED)
  set(libraries Threads::Threads)
  set(found "")

  if(PARAXIS_USE_OPENMP)
    find_package(OpenMP QUIET COMPONENTS CXX)
    if(OpenMP_CXX_FOUND)
      list(APPEND libraries OpenMP::OpenMP_CXX)
      list(APPEND found OpenMP)
    endif()
  endif()

  set_target_properties(paraxis::host_libraries PROPERTIES INTERFACE_LINK_LIBRARIES "${libraries}")
  set(paraxis_host_libraries "${found}" PARENT_SCOPE)
endfunction()
