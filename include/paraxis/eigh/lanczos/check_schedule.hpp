#pragma once

#include <algorithm>
#include <cmath>

#include "paraxis/core/index.hpp"

namespace paraxis::detail {

/// When to test for convergence. A test is a dense eigenproblem, which may cost more than several steps.
class check_schedule {
 public:
  /// `cost` is that of a test, in steps. Residuals are taken to start at `excess` times their limits.
  check_schedule(index_t least_steps, double cost, double excess)
      : cost_(cost),
        last_step_(least_steps),
        last_excess_(excess),
        due_(least_steps + 1 + static_cast<index_t>(std::min(2 * cost, 1e3))) {}

  [[nodiscard]] bool is_due(index_t step) const { return step >= due_; }

  /// Extrapolates the residuals' fall. That quickens as it goes, so a long wait is cut short.
  void record(index_t step, double excess) {
    double wait = std::sqrt(2 * cost_ * static_cast<double>(step));
    if (excess < last_excess_) {
      const double steps_a_fold = static_cast<double>(step - last_step_) / std::log(last_excess_ / excess);
      wait = std::min(wait, std::log(excess) * steps_a_fold);
    }
    due_ = step + 1 + static_cast<index_t>(std::min(wait, 1e3));
    last_step_ = step;
    last_excess_ = excess;
  }

 private:
  double cost_;
  index_t last_step_;
  double last_excess_;
  index_t due_;
};

}  // namespace paraxis::detail
