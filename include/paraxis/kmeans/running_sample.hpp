#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "paraxis/kmeans/row_importance.hpp"

namespace paraxis::detail {

/// A reservoir of the rows seen so far, by priority sampling (Duffield, Lund and Thorup, 2007). A row's
/// priority is its importance over a uniform draw, and the highest ones stay.
template <class T>
class running_sample {
 public:
  running_sample(index_t size, index_t cols, std::uint64_t stream)
      : size_(size), cols_(cols), stream_(stream), values_(size * cols), weights_(size), counts_(size) {}

  template <class K>
  void add(const cluster_parts<T, K>& rows) {
    const std::uint64_t stream = substream(stream_, seen_);
    seen_ += rows.positive_rows();
    const std::vector<double> importances = row_importances(rows, substream(stream, 0));
    const std::vector<double> weights = weights_on_host(rows.k(), rows.table());
    std::vector<index_t> new_rows(size_, -1);  // Each place's new row.
    for (index_t row = 0; row < rows.all_rows(); ++row) {
      const double importance = importances.empty() ? 1 : importances[row];
      if (importance == 0) continue;
      const index_t place = admit(importance / (1 - unit_uniform(substream(stream, 1), row)));
      if (place < 0) continue;
      new_rows[place] = row;
      weights_[place] = weights[row] / rows.weight_scale();
      counts_[place] = 1 / importance;
    }
    copy_rows(rows, new_rows);
  }

  /// Each row then weighs as much as all that it stands for.
  [[nodiscard]] weighted_rows<T> finish() {
    counts_.resize(kept_.size());
    double certain = 0;
    double estimated = 0;
    for (double& count : counts_) {
      count = std::max(count * threshold_, 1.0);
      (count == 1 ? certain : estimated) += count;
    }
    for (std::size_t place = 0; place < counts_.size(); ++place) {
      if (counts_[place] > 1) counts_[place] *= (static_cast<double>(seen_) - certain) / estimated;
      weights_[place] *= counts_[place];
    }
    return with_weights(weights_);
  }

  /// After `finish`: the same rows, weighted by how many each stands for.
  [[nodiscard]] weighted_rows<T> counted() const { return with_weights(counts_); }

 private:
  [[nodiscard]] weighted_rows<T> with_weights(const std::vector<double>& weights) const {
    return {packed_ref(values_.data(), std::ssize(kept_), cols_),
            packed_ref(weights.data(), std::ssize(kept_), 1)};
  }

  /// The place for a row of this priority, or -1.
  index_t admit(double priority) {
    index_t place = std::ssize(kept_);
    if (place == size_) {
      threshold_ = std::max(threshold_, std::min(priority, kept_.top().first));
      if (priority <= kept_.top().first) return -1;
      place = kept_.top().second;
      kept_.pop();
    }
    kept_.emplace(priority, place);
    return place;
  }

  template <class K>
  void copy_rows(const cluster_parts<T, K>& rows, const std::vector<index_t>& new_rows) {
    std::vector<index_t> picks = new_rows;
    std::erase(picks, -1);
    if (picks.empty()) return;
    const K& k = rows.k();
    const buffer<T> gathered = k.template allocate<T>(std::ssize(picks), cols_);
    k.for_entries(cols_, gathered.rows(),
                  gather_rows<T>{rows.table(), upload(k, picks).data(), gathered.ref()});
    const std::vector<T> values = on_host(k, gathered.cref());
    for (index_t place = 0, next = 0; place < size_; ++place) {
      if (new_rows[place] >= 0) std::copy_n(&values[next++ * cols_], cols_, &values_[place * cols_]);
    }
  }

  using entry = std::pair<double, index_t>;  ///< A priority, and its row's place.

  index_t size_;
  index_t cols_;
  std::uint64_t stream_;
  index_t seen_ = 0;
  double threshold_ = 0;  ///< The highest priority that was turned away.
  std::priority_queue<entry, std::vector<entry>, std::greater<>> kept_;
  std::vector<T> values_;
  std::vector<double> weights_;
  std::vector<double> counts_;  ///< Until `finish`, as shares of the threshold.
};

}  // namespace paraxis::detail
