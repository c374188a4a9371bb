# The code that writes and parses saved models. paraxis::io and the Python package each take in its objects.

set(sources atomic_file model_file model_invariants model_metadata model_record safetensors)
list(TRANSFORM sources REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/io/\\0.cpp")
add_library(paraxis_saved_models OBJECT ${sources})
set_target_properties(paraxis_saved_models PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD ON EXCLUDE_FROM_ALL ON)
target_include_directories(paraxis_saved_models PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(paraxis_saved_models PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
paraxis_warnings(paraxis_saved_models)
