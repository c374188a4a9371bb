#pragma once

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

#include "paraxis/core/index.hpp"

namespace paraxis::detail {

/// The caps' dual variables. If each row takes the cluster of least cost plus price, no cluster overflows,
/// and only full ones have a price, then no capped assignment costs less.
///
/// Clusters' scales can differ by any factor, so each price has its own step, which grows while the price
/// keeps its direction and halves when it turns (Rprop: Riedmiller and Braun, 1993).
class cluster_prices {
 public:
  cluster_prices(index_t clusters, index_t cap, double mean_cost)
      : cap_(cap),
        first_step_(mean_cost / 64),
        prices_(clusters),
        steps_(clusters, first_step_),
        directions_(clusters) {}

  [[nodiscard]] const std::vector<double>& values() const { return prices_; }

  void assign(std::vector<double> prices) {
    prices_ = std::move(prices);
    // Only differences matter to the rows.
    const double least = *std::ranges::min_element(prices_);
    for (double& price : prices_) price -= least;
  }

  /// A cluster's rows beyond the cap. It is negative for one that has a price although it has room.
  [[nodiscard]] index_t imbalance(index_t cluster, index_t size) const {
    return size > cap_ || prices_[cluster] > 0 ? size - cap_ : 0;
  }

  [[nodiscard]] index_t total_imbalance(const std::vector<index_t>& sizes) const {
    index_t total = 0;
    for (index_t cluster = 0; cluster < std::ssize(sizes); ++cluster)
      total += std::abs(imbalance(cluster, sizes[cluster]));
    return total;
  }

  /// What keeping to the caps would add to the rows' cost, to first order.
  [[nodiscard]] double value_of_excess(const std::vector<index_t>& sizes) const {
    double total = 0;
    for (index_t cluster = 0; cluster < std::ssize(sizes); ++cluster)
      total += prices_[cluster] * static_cast<double>(sizes[cluster] - cap_);
    return total;
  }

  /// For costs that have changed.
  void restart() {
    for (double& step : steps_) step = std::max(step, first_step_ / 64);
    std::ranges::fill(directions_, 0);
  }

  /// One step, from the sizes that these prices gave.
  void adjust(const std::vector<index_t>& sizes) {
    std::vector<double> next = prices_;
    for (index_t cluster = 0; cluster < std::ssize(sizes); ++cluster) {
      const auto direction = static_cast<int>(std::clamp<index_t>(imbalance(cluster, sizes[cluster]), -1, 1));
      const int agreement = direction * std::exchange(directions_[cluster], direction);
      if (agreement > 0) steps_[cluster] *= 1.3;
      if (agreement < 0) {
        steps_[cluster] /= 2;
        directions_[cluster] = 0;
      }
      next[cluster] = std::max(prices_[cluster] + direction * steps_[cluster], 0.0);
    }
    assign(std::move(next));
  }

 private:
  index_t cap_;
  double first_step_;
  std::vector<double> prices_;
  std::vector<double> steps_;
  std::vector<int> directions_;
};

}  // namespace paraxis::detail
