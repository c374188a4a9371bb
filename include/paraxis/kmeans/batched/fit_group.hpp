#pragma once

#include <memory>
#include <vector>

#include "paraxis/kmeans/batched/kernels.hpp"

namespace paraxis::detail {

/// Resident fits of one shape, which share every launch. It does not own what they point to.
template <class T, lockstep_kernels<T> K>
class fit_group {
 public:
  fit_group(const K& k, const lockstep_shape& shape, const std::vector<lockstep_fit<T>>& fits)
      : k_(k), shape_(shape), fits_(upload(k, fits)) {}

  [[nodiscard]] const K& k() const { return k_; }
  [[nodiscard]] const lockstep_shape& shape() const { return shape_; }
  [[nodiscard]] const lockstep_fit<T>* data() const { return fits_.data(); }
  /// As they stand, on the host.
  [[nodiscard]] std::vector<lockstep_fit<T>> fits() const { return fetch(k_, fits_); }

  /// So many rows for each fit.
  template <class V>
  [[nodiscard]] buffer<V> allocate(index_t rows, index_t cols) const {
    return k_.template allocate<V>(shape_.count * rows, cols);
  }

  /// The fits must be framed. Their tables have `rows` rows, and must not change while it lasts.
  [[nodiscard]] std::unique_ptr<lockstep_search> search(index_t rows) const {
    lockstep_shape now = shape_;
    now.rows = rows;
    return search_in_lockstep(k_, fits_.data(), now);
  }

  /// Runs a step on so many items of each fit. `length` is that of an item's loops.
  template <class Step>
  void for_items(index_t items, index_t length, const Step& step,
                 fit_phase up_to = fit_phase::resting) const {
    k_.for_items(shape_.count * items, each_fit<T, Step>{fits_.data(), up_to, items, length, step});
  }

  /// Returns a row of results for each of the `row_chunks` of each fit.
  template <class Step>
  [[nodiscard]] buffer<typename Step::result> for_column_chunks(const Step& step) const {
    const index_t chunks = row_chunks{shape_.rows}.count();
    auto results = allocate<typename Step::result>(chunks, shape_.cols);
    k_.for_entries(shape_.cols, results.rows(),
                   each_column_chunk<T, Step>{fits_.data(), chunks, results.ref(), step});
    return results;
  }

 private:
  K k_;  ///< First, since the fits' memory is freed in the order of its stream.
  lockstep_shape shape_;
  buffer<lockstep_fit<T>> fits_;
};

}  // namespace paraxis::detail
