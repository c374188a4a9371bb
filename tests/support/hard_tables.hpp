#pragma once

#include <string>
#include <vector>

#include "support/matrices.hpp"

namespace paraxis::test {

struct hard_table {
  std::string name;
  matrix x;
  vector weights{};  ///< Empty if every row counts once.
};

/// Tables, exact in `T`, whose moments are lost by a textbook formula or by a shift guessed from a sample.
template <class T>
const std::vector<hard_table>& hard_tables();

}  // namespace paraxis::test
