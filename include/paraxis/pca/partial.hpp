#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "paraxis/pca/model.hpp"
#include "paraxis/primitives/correlation/summarize_parts.hpp"

// PCA of rows that come in parts, each of which is read once.
namespace paraxis::detail {

inline reduction_plan plan_for(const pca_options& options) {
  if (options.method == pca_method::covariance) return {reduction::full_products};
  return {options.method == pca_method::qr ? reduction::qr : reduction::safest_products};
}

/// The same routes as a matrix takes, but that a randomized fit has nothing to save here, and is exact.
template <class T, dense_kernels<T> K>
pca_solution solve_running(const K& k, const running_summary& running, const pca_options& options) {
  require_solvable(running.moments.rows, running.moments.weight, running.cols(), options);
  const bool is_wide = running.scatter.empty() && running.row_count() < running.cols();
  if (is_wide && options.method != pca_method::covariance) {
    pca_solution solution = pca_solution::start<T>(running.moments, options);
    row_summary rows{{}, summary_form::triangle, resident_copy(k, running.rows_ref()), running.divisor()};
    scale_columns(k, rows, solution.metric.working_factors());
    solve_by_rows<T>(k, unmapped(rows.matrix.cref()), options, solution);
    return solution;
  }
  if (options.method != pca_method::qr) {
    pca_solution solution = solve_summary<T>(k, as_scatter(k, running), running.products, options);
    if (solution.settled || options.method == pca_method::covariance) return solution;
  }
  return solve_summary<T>(k, as_triangle(k, running), precision::full, options);
}

/// A solution's axes, as they travel.
struct found_axes {
  std::vector<double> values;
  std::vector<double> vectors;
  pca_method method = pca_method::automatic;
  index_t rank = 0;
  bool settled = false;

  static auto fields(auto& self) {
    return std::tie(self.values, self.vectors, self.method, self.rank, self.settled);
  }
};

/// Gives every rank the first one's axes, which unlike processors might have rounded differently.
template <memory_kernels K>
void take_from_first_rank(const site<K>& where, pca_solution& own) {
  if (where.ranks.is_alone()) return;
  const matrix_ref<const double> kept = own.axes.vectors.cref().middle_rows(0, own.kept());
  const found_axes first = where.ranks.first(
      found_axes{own.axes.values, download(where.k, kept), own.method, own.rank, own.settled});
  own.axes = {first.values,
              where.k.template allocate<double>(std::ssize(first.vectors) / kept.cols, kept.cols)};
  assign(where.k, first.vectors, own.axes.vectors.ref());
  own.method = first.method;
  own.rank = first.rank;
  own.settled = first.settled;
}

template <class T, dense_kernels<T> K>
pca_solution solve_pca(table_parts<T, K>& table, const pca_options& options) {
  const site<K>& where = table.where();
  if (table.is_whole()) {
    const auto& [x, weights] = table.only_piece();
    return solve_pca(where.k, x, weigh_table(where.k, x, weights), options);
  }
  require_columns(table.cols(), options);
  reduction_plan plan = plan_for(options);
  const running_summary running = summarize_parts(table, {}, plan, options.progress);
  require_rows(table, running.moments);
  pca_solution solution = solve_running<T>(where.k, running, options);
  take_from_first_rank(where, solution);
  return solution;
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

  template <class Backend>
  [[nodiscard]] const pca_model<T>& model(const Backend& backend, const pca_options& given) const {
    if (!is_solvable(given)) refuse_early_question(given);
    const std::lock_guard lock(mutex_);
    if (!model_) {
      pca_options options = given;
      options.progress = {};
      const auto k = local_kernels(backend);
      model_ = std::make_unique<pca_model<T>>(
          make_pca_model<T>(k, solve_running<T>(k, summary_, options), options));
    }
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
