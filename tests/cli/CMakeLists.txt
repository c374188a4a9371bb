find_package(Python3 3.10 COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  paraxis_add_skipped_test("cli" "Python 3.10 or later is absent")
  return()
endif()

set(launcher "")
if(TARGET paraxis::mpi)
  set(launcher ${MPIEXEC_EXECUTABLE})
endif()

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  get_filename_component(module ${script} NAME_WE)
  string(REPLACE "test_" "cli: " name ${module})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "PARAXIS=$<TARGET_FILE:paraxis_cli>;PARAXIS_SHARED_DIR=${PARAXIS_SHARED_DIR};PARAXIS_MPIRUN=${launcher};${paraxis_local_mpi}"
    SKIP_RETURN_CODE ${paraxis_skip_status})
endforeach()
