# Turns on the warnings that paraxis' own code is held to. They never reach a user's targets.
function(paraxis_warnings target)
  set(cxx -Wall -Wextra -Wpedantic -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough
    # Option aggregates are meant to be given only some of their fields.
    -Wno-missing-field-initializers
    # In a unity build, GCC takes every source for a header.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  set(cuda -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers)
  if(PARAXIS_WARNINGS_AS_ERRORS)
    list(APPEND cxx -Werror)
    list(APPEND cuda --Werror=all-warnings -Xcompiler=-Werror)
  endif()
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:${cxx}>"
    "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:${cuda}>")
endfunction()
