#pragma once

#include <cstdint>

#include "paraxis/primitives/cluster_parts.hpp"
#include "paraxis/tasks/seeding.hpp"

namespace paraxis::detail {

/// Rows drawn evenly from every rank's kept rows, as a table of their own that all ranks have.
template <class T, class K>
class row_sample {
 public:
  row_sample(const cluster_parts<T, K>& whole, index_t rows)
      : whole_(whole),
        values_(whole.k().template allocate<T>(rows, whole.table().cols())),
        weights_(whole.k().template allocate<double>(rows, 1)) {}

  /// Replaces the sample before.
  [[nodiscard]] cluster_table<T> draw(std::uint64_t stream) const {
    const K& k = whole_.k();
    k.for_entries(values_.cols(), values_.rows(),
                  sample_rows<T>{whole_.table(), whole_.rows_before(), whole_.all_rows(), stream,
                                 values_.ref(), weights_.data()});
    sum_over_ranks(k, whole_.ranks(), values_.ref());
    sum_over_ranks(k, whole_.ranks(), weights_.ref());
    cluster_table<T> sample = whole_.table();
    sample.values = values_.cref();
    sample.weights = whole_.is_weighted() ? weights_.data() : nullptr;
    sample.lengths = nullptr;
    return sample;
  }

 private:
  const cluster_parts<T, K>& whole_;
  buffer<T> values_;
  buffer<double> weights_;
};

}  // namespace paraxis::detail
