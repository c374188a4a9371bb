find_package(Python3 3.10 COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  paraxis_add_skipped_test("cli" "Python 3.10 or later is absent")
  return()
endif()

set(launcher "")
if(TARGET paraxis::mpi)
  set(launcher ${MPIEXEC_EXECUTABLE})
endif()

set(fake_gpus "")
if(TARGET paraxis::cuda)
  add_library(paraxis_fake_gpus SHARED fake_gpus.cpp)
  # The loader takes a library of this name for the driver.
  set_target_properties(paraxis_fake_gpus PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY fake_gpus)
  target_include_directories(paraxis_fake_gpus SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  paraxis_warnings(paraxis_fake_gpus)
  set(fake_gpus $<TARGET_FILE:paraxis_fake_gpus>)
endif()

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  get_filename_component(module ${script} NAME_WE)
  string(REPLACE "test_" "cli: " name ${module})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "PARAXIS=$<TARGET_FILE:paraxis_cli>;PARAXIS_SHARED_DIR=${PARAXIS_SHARED_DIR};PARAXIS_MPIRUN=${launcher};PARAXIS_FAKE_GPUS=${fake_gpus};${paraxis_local_mpi}"
    SKIP_RETURN_CODE ${paraxis_skip_status})
endforeach()
