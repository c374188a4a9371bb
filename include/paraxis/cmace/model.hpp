#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "paraxis/cmace/options.hpp"
#include "paraxis/core/buffer.hpp"
#include "paraxis/core/warning.hpp"
#include "paraxis/primitives/fft/signals.hpp"

namespace paraxis::detail {

struct image_weights {
  std::vector<double> weights;
  std::vector<warning> warnings;

  void warn(warning_kind kind, const char* message, std::vector<index_t> images) {
    if (!images.empty()) warnings.push_back({kind, message, {}, std::move(images)});
  }
};

/// A trained CMACE filter, in a back end's memory. The kernel's peak cancels in a score, so here it is 1.
struct cmace_model {
  using options_type = cmace_options;
  static constexpr const char* name = "cmace";

  index_t pixels = 0;
  kernel_width width{};
  std::optional<index_t> rank{};  ///< Of the kernel's factoring. The direct method has none.
  image_weights solution{};

  // The factored method's. A score is the sum of the mixtures, by pixel and level, times a probe's bumps.
  level_grid grid{};
  buffer<double> mixtures{};
  buffer<double> table{};  ///< Each pixel's term of that sum, for each grey level.

  // The direct method's.
  buffer<double> images{};
  buffer<double> factors{};
};

/// A trained MACE filter (Mahalanobis, Kumar and Casasent, 1987), in a back end's memory.
struct mace_model {
  using options_type = mace_options;
  static constexpr const char* name = "mace";

  image_shape shape{};
  index_t pixels = 0;
  buffer<double> filter{};  ///< A column.
  image_weights solution{};
};

}  // namespace paraxis::detail
