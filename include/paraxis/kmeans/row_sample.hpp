#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include "paraxis/kmeans/cluster_parts.hpp"
#include "paraxis/kmeans/seeding_tasks.hpp"

namespace paraxis::detail {

/// The cumulative distribution over all ranks' kept rows, in rank order.
template <class T, class K>
class sampling_weights {
 public:
  /// `importances` are those of this rank's rows. If no rank has any, all are 1.
  sampling_weights(const cluster_parts<T, K>& whole, std::vector<double> importances)
      : whole_(whole),
        own_{static_cast<double>(whole.rows_before()),
             static_cast<double>(whole.rows_before() + whole.table().rows()),
             static_cast<double>(whole.all_rows())},
        is_even_(whole.ranks().all(importances.empty())) {
    if (is_even_) return;
    std::partial_sum(importances.begin(), importances.end(), importances.begin());
    std::vector<double> starts =
        whole.ranks().all_gather(std::vector{importances.empty() ? 0 : importances.back()});
    starts.insert(starts.begin(), 0);
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    running_sums_ = upload(whole.k(), importances);
    const int rank = whole.ranks().rank();
    own_ = {starts[rank], starts[rank + 1], starts.back(), running_sums_.data()};
  }

  [[nodiscard]] const cluster_parts<T, K>& whole() const { return whole_; }
  [[nodiscard]] const importance_range& own() const { return own_; }
  [[nodiscard]] bool is_even() const { return is_even_; }

 private:
  const cluster_parts<T, K>& whole_;
  importance_range own_;
  bool is_even_;
  buffer<double> running_sums_;
};

/// A sample with replacement, replicated on all ranks. A row's weight is divided by its importance.
template <class T, class K>
class row_sample {
 public:
  row_sample(const sampling_weights<T, K>& sampling, index_t rows)
      : sampling_(sampling),
        whole_(sampling.whole()),
        values_(whole_.k().template allocate<T>(rows, whole_.table().cols())),
        weights_(whole_.k().template allocate<double>(rows, 1)),
        picks_(whole_.k().template allocate<index_t>(rows, 1)) {}

  /// Replaces the sample before.
  [[nodiscard]] cluster_table<T> draw(std::uint64_t stream) const {
    const K& k = whole_.k();
    k.for_entries(picks_.rows(), 1,
                  pick_rows{whole_.table().rows(), whole_.table().weights, sampling_.own(), stream,
                            picks_.data(), weights_.data()});
    k.for_entries(values_.cols(), values_.rows(),
                  gather_rows<T>{whole_.table(), picks_.data(), values_.ref()});
    all_reduce_sum(k, whole_.ranks(), values_.ref());
    all_reduce_sum(k, whole_.ranks(), weights_.ref());
    const bool is_weighted = whole_.is_weighted() || !sampling_.is_even();
    return whole_.table().with_rows(values_.cref(), is_weighted ? weights_.data() : nullptr);
  }

 private:
  const sampling_weights<T, K>& sampling_;
  const cluster_parts<T, K>& whole_;
  buffer<T> values_;
  buffer<double> weights_;
  buffer<index_t> picks_;
};

}  // namespace paraxis::detail
