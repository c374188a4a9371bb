if(TARGET paraxis_cli)
  target_sources(paraxis_bench PRIVATE family.cpp)
  target_compile_definitions(paraxis_bench PRIVATE PARAXIS_PROGRAM="$<TARGET_FILE:paraxis_cli>")
endif()
