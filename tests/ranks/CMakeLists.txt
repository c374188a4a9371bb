# The hidden cases of this folder, on several local ranks. Each rank must take them in one order, and Catch2 3 shuffles.

foreach(ranks IN ITEMS 1 2 3 5)
  set(name "mpi: ${ranks} local ranks")
  add_test(NAME "${name}" COMMAND
    ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:paraxis_tests> --order decl "[mpi]~[cuda]")
  set_tests_properties("${name}" PROPERTIES PROCESSORS ${ranks} ENVIRONMENT "${paraxis_local_mpi}" TIMEOUT 600)
endforeach()

if(TARGET paraxis::cuda)
  set(name "mpi: 2 ranks on the GPU")
  add_test(NAME "${name}" COMMAND
    ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:paraxis_tests> --order decl "[mpi][cuda]")
  set_tests_properties("${name}" PROPERTIES
    PROCESSORS 2 ENVIRONMENT "${paraxis_local_mpi}" TIMEOUT 600 SKIP_REGULAR_EXPRESSION "there is no GPU")
endif()
