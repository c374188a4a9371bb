#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "paraxis/core/progress.hpp"
#include "support/matrices.hpp"

// Every facade and method behind one interface, so that a test is written once and compiled once.
namespace paraxis::test::robustness {

using answers = std::vector<double>;

struct any_model {
  std::function<void(const matrix&)> fit;
  /// Uses only const methods: the model's results, and what it makes of some probes.
  std::function<answers(const matrix&)> ask;
};

struct job {
  std::string name;
  /// Serves for a fit or as probes. The shape is the same for every seed.
  std::function<matrix(std::uint64_t seed)> input;
  std::function<any_model(const progress_callback&)> unfitted;

  [[nodiscard]] answers run(const matrix& x, const matrix& probes) const {
    const any_model model = unfitted({});
    model.fit(x);
    return model.ask(probes);
  }
};

enum class input_size {
  tiny,
  small,  ///< Several blocks of columns, and several tiles of rows.
  large,  ///< Enough to share among threads.
};

/// Where the facades find their inputs.
enum class input_place { host, resident };

/// Compiled for `cpu_backend`, `sealed_backend` and `cuda_backend`. The order is the same for each.
template <class Backend>
std::vector<job> jobs_on(const Backend& backend, input_size size, input_place place = input_place::host);

}  // namespace paraxis::test::robustness
