#pragma once

#include <string>
#include <vector>

namespace paraxis::plot {

/// A filter's scores, with the images' names or none.
struct named_scores {
  std::vector<double> scores{};
  std::vector<std::string> names{};
};

}  // namespace paraxis::plot
