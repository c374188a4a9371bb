#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "paraxis/kmeans/capped/assignment.hpp"
#include "paraxis/kmeans/options.hpp"

namespace paraxis::detail {

/// Its figures are in the table's scales.
struct capped_outcome {
  std::vector<int> labels{};  ///< Of this rank's rows.
  std::vector<index_t> sizes{};
  std::vector<double> weights{};
  double inertia = 0;
  index_t steps = 0;
  bool converged = false;
  std::vector<double> prices{};
  std::vector<double>
      removal_costs{};  ///< What each cluster's loss would add to the inertia, to first order.
};

/// Lloyd's iteration with a capped assignment. Its resident centroids end as the means of the final labels.
template <class T, cluster_kernels<T> K>
class capped_lloyd {
 public:
  /// This rank's `labels` may exceed the cap, but leave no cluster empty. `inertia` is that of the fit so
  /// far.
  capped_lloyd(const cluster_parts<T, K>& rows, const kmeans_options& options, index_t cap,
               const matrix_ref<T>& centroids, const matrix_ref<const int>& labels, double inertia)
      : k_(rows.k()),
        rows_(rows),
        options_(options),
        stage_(options.progress, "capped steps"),
        centroids_(centroids),
        first_inertia_(inertia),
        sums_(k_.template allocate<double>(centroids.rows, centroids.cols + 1)),
        previous_(k_.template allocate<T>(centroids.rows, centroids.cols)),
        shifts_(k_.template allocate<double>(centroids.rows, 1)),
        assignment_(rows, cap, centroids, labels, inertia, stage_) {}

  /// Steps that keep only roughly to the cap are far cheaper, and usually suffice until the last.
  capped_outcome run() {
    capped_outcome outcome = iterate(false);
    if (outcome.converged && outcome.inertia > estimate_ * (1 + 0.003) && steps_ < options_.max_iterations) {
      assignment_.renew_lists();
      outcome = iterate(true);
    }
    outcome.weights = download(k_, sums_.cref().middle_cols(centroids_.cols, 1));
    outcome.prices = assignment_.prices();
    outcome.removal_costs = assignment_.removal_costs();
    outcome.labels = assignment_.finish();
    outcome.sizes = assignment_.sizes_of(outcome.labels);
    return outcome;
  }

 private:
  using part = cluster_part<T>;

  [[nodiscard]] const int* labels_of(const part& next) const {
    return assignment_.labels().data + next.first_row;
  }

  /// Returns what `capped_assignment::run` does.
  double step(bool must_be_exact) {
    rows_.report_step(stage_, steps_++, options_.max_iterations);
    const double owed = assignment_.run(must_be_exact);
    rows_.add_up(stage_, sums_.ref(),
                 [&](const part& next) { sum_clusters(k_, next.table, labels_of(next), sums_.ref()); });
    k_.for_items(centroids_.rows,
                 move_centroids<T>{rows_.table(), sums_.cref(), centroids_, previous_.ref(), shifts_.data(),
                                   options_.centroid == centroid_kind::spherical});
    broadcast(k_, rows_.ranks(), centroids_);
    return owed;
  }

  /// A round of a few steps searches all centroids once. They end when one changes the inertia by little, and
  /// an exact step follows.
  capped_outcome iterate(bool must_be_exact) {
    constexpr index_t steps_in_a_round = 4;
    bool converged = false;
    estimate_ = std::numeric_limits<double>::max();
    for (index_t taken = 1; !converged && steps_ + 1 < options_.max_iterations; ++taken) {
      const double owed = step(must_be_exact);
      const bool ends_round = taken % steps_in_a_round == 0;
      if (ends_round) {
        const double before = std::exchange(estimate_, measured_inertia() + owed);
        const double little = 10 * options_.tol * estimate_;
        converged = before - estimate_ <= little ||
                    (steps_ == steps_in_a_round && std::abs(first_inertia_ - estimate_) <= little);
        estimate_ = std::min(before, estimate_);
      }
      if (ends_round && !converged) {
        assignment_.renew_lists();
      } else {
        assignment_.follow_centroids();
      }
    }
    step(true);
    return {.inertia = measured_inertia(), .steps = steps_, .converged = converged};
  }

  [[nodiscard]] double measured_inertia() const {
    double own = 0;
    rows_.for_each(stage_, [&](const part& next) {
      own += measure_rows(k_, next.table, centroids_.read_only(), labels_of(next), nullptr);
    });
    return rows_.ranks().sum(own);
  }

  K k_;
  const cluster_parts<T, K>& rows_;
  const kmeans_options& options_;
  stage stage_;
  matrix_ref<T> centroids_;
  double first_inertia_;
  buffer<double> sums_;
  buffer<T> previous_;
  buffer<double> shifts_;
  capped_assignment<T, K> assignment_;
  index_t steps_ = 0;
  double estimate_ = 0;  ///< The least inertia that a round has promised.
};

}  // namespace paraxis::detail
