# Never built. It gives clang-tidy the examples and the users' programs as one unit, in which each `main` has a name
# of its own, since most of a small program's time goes on reading Eigen.

file(GLOB programs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.cpp ../package/*.cpp)
if(NOT TARGET paraxis::mpi)
  list(FILTER programs EXCLUDE REGEX "/use_mpi\\.cpp$")
endif()

add_library(paraxis_small_programs OBJECT EXCLUDE_FROM_ALL ${programs})
set_target_properties(paraxis_small_programs PROPERTIES UNITY_BUILD ON UNITY_BUILD_UNIQUE_ID PARAXIS_PROGRAM)
target_compile_definitions(paraxis_small_programs PRIVATE main=PARAXIS_PROGRAM)
target_include_directories(paraxis_small_programs PRIVATE ${PROJECT_SOURCE_DIR}/examples/data)
target_link_libraries(paraxis_small_programs PRIVATE paraxis::paraxis $<TARGET_NAME_IF_EXISTS:paraxis::mpi>)
