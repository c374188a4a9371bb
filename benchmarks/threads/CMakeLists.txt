add_executable(paraxis_bench_job one_job.cpp)
target_include_directories(paraxis_bench_job PRIVATE ..)
target_link_libraries(paraxis_bench_job PRIVATE paraxis::paraxis)
paraxis_warnings(paraxis_bench_job)

target_sources(paraxis_bench PRIVATE family.cpp)
target_compile_definitions(paraxis_bench PRIVATE PARAXIS_JOB_PROGRAM="$<TARGET_FILE:paraxis_bench_job>")
