#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include "paraxis/primitives/cluster_parts.hpp"
#include "paraxis/tasks/seeding.hpp"

namespace paraxis::detail {

enum class sampling {
  even,
  /// Half by weight and half evenly, so that a sample lacks neither a few heavy rows nor many light ones. A
  /// row's weight is divided by its chance.
  by_importance,
};

/// Rows drawn from every rank's kept rows, as a table of their own that all ranks have.
template <class T, class K>
class row_sample {
 public:
  row_sample(const cluster_parts<T, K>& whole, index_t rows, sampling how)
      : whole_(whole),
        values_(whole.k().template allocate<T>(rows, whole.table().cols())),
        weights_(whole.k().template allocate<double>(rows, 1)),
        picks_(whole.k().template allocate<index_t>(rows, 1)),
        own_{static_cast<double>(whole.rows_before()),
             static_cast<double>(whole.rows_before() + whole.table().rows()),
             static_cast<double>(whole.all_rows())} {
    if (how == sampling::by_importance && whole.is_weighted()) add_up_chances();
  }

  /// Replaces the sample before.
  [[nodiscard]] cluster_table<T> draw(std::uint64_t stream) const {
    const K& k = whole_.k();
    k.for_entries(picks_.rows(), 1,
                  pick_rows{whole_.table().rows(), whole_.table().weights, own_, stream, picks_.data(),
                            weights_.data()});
    k.for_entries(values_.cols(), values_.rows(),
                  gather_rows<T>{whole_.table(), picks_.data(), values_.ref()});
    sum_over_ranks(k, whole_.ranks(), values_.ref());
    sum_over_ranks(k, whole_.ranks(), weights_.ref());
    cluster_table<T> sample = whole_.table();
    sample.values = values_.cref();
    sample.weights = whole_.is_weighted() ? weights_.data() : nullptr;
    sample.lengths = nullptr;
    return sample;
  }

 private:
  void add_up_chances() {
    const cluster_table<T>& table = whole_.table();
    const rank_group& ranks = whole_.ranks();
    std::vector<double> ends =
        table.weights == nullptr
            ? std::vector(table.rows(), 1.0)
            : download(whole_.k(), packed_ref(table.weights, table.rows(), 1, row_major, K::on_device));
    own_.mean_weight = ranks.sum(std::accumulate(ends.begin(), ends.end(), 0.0)) /
                       static_cast<double>(whole_.positive_rows());
    double sum = 0;
    for (double& end : ends) end = sum += own_.chance_of(end);

    std::vector<double> starts = ranks.joined(std::vector{sum});
    starts.insert(starts.begin(), 0);
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    running_sums_ = upload(whole_.k(), ends);
    own_ = {starts[ranks.rank()], starts[ranks.rank() + 1], starts.back(), running_sums_.data(),
            own_.mean_weight};
  }

  const cluster_parts<T, K>& whole_;
  buffer<T> values_;
  buffer<double> weights_;
  buffer<index_t> picks_;
  buffer<double> running_sums_;
  chance_range own_;
};

}  // namespace paraxis::detail
