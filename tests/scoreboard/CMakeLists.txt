find_package(Python3 3.10 COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  paraxis_add_skipped_test("scoreboard" "Python 3.10 or later is absent")
  return()
endif()

add_test(NAME scoreboard COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_render.py)
add_test(NAME "the headline figures are the measured ones"
  COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/benchmarks/headline.py --check)
