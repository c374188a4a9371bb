#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "paraxis/pca/model.hpp"
#include "paraxis/primitives/correlation/running_summary.hpp"

namespace paraxis::detail {

inline reduction_plan plan_for(const pca_options& options) {
  // A metric may stress any direction, so its products must be accurate in all of them.
  if (options.method == pca_method::covariance && !options.metric) return {reduction::full_products};
  return {options.method == pca_method::qr ? reduction::qr : reduction::safest_products};
}

/// What `partial_fit` has seen. The axes are found when they are first asked for.
template <class T>
class partial_pca {
 public:
  partial_pca(running_summary summary, const reduction_plan& plan)
      : summary_(std::move(summary)), plan_(plan) {}

  /// For one that has been solved before.
  partial_pca(running_summary summary, const reduction_plan& plan, const pca_model<T>& model)
      : summary_(std::move(summary)),
        plan_(plan),
        was_solved_(true),
        model_(std::make_unique<pca_model<T>>(model)) {}

  [[nodiscard]] const running_summary& summary() const { return summary_; }
  [[nodiscard]] const reduction_plan& plan() const { return plan_; }

  [[nodiscard]] bool is_solvable(const pca_options& options) const noexcept {
    const column_summary& seen = summary_.moments;
    return was_solved_ ||
           (seen.rows > options.components.value_or(1) && exceeds_ddof(seen.weight, options.ddof));
  }

  /// `solve(summary)` is called at most once.
  template <class Solve>
  [[nodiscard]] const pca_model<T>& model(const pca_options& options, Solve solve) const {
    if (!is_solvable(options)) refuse_early_question(options);
    const std::lock_guard lock(mutex_);
    if (!model_) model_ = std::make_unique<pca_model<T>>(solve(summary_));
    return *model_;
  }

 private:
  [[noreturn]] void refuse_early_question(const pca_options& options) const {
    const column_summary& seen = summary_.moments;
    const index_t needed = options.components.value_or(1) + 1;
    const std::string lack =
        seen.rows < needed
            ? concat("at least ", needed, " rows, and partial_fit has seen ", seen.rows)
            : concat("a total weight ",
                     are_shares(seen.weight) && options.ddof >= 1 ? "of at least 2, and " : "",
                     "above its ddof of ", options.ddof, ", and partial_fit has seen ", seen.weight);
    throw not_fitted("this pca has no model yet: it needs " + lack);
  }

  running_summary summary_;
  reduction_plan plan_;
  bool was_solved_ = false;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<const pca_model<T>> model_;
};

}  // namespace paraxis::detail
