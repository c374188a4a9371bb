if(TARGET paraxis_python)
  paraxis_ctypes_library(paraxis_survey library.cpp)
endif()
