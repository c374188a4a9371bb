#include <cstdlib>
#include <paraxis/io/read.hpp>
#include <sstream>

int main() {
  std::stringstream text("x;y\n1,5;2\n3;4,25\n");
  const auto numbers = paraxis::io::read_table(text).numbers<double>();
  return numbers.view(0, 0) == 1.5 && numbers.view(1, 1) == 4.25 ? EXIT_SUCCESS : EXIT_FAILURE;
}
