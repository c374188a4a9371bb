#pragma once

#include <algorithm>
#include <limits>

#include "paraxis/primitives/blas/column_tasks.hpp"
#include "paraxis/svd/batched/job.hpp"

// Into and out of the working matrices of a batch that is reduced.
namespace paraxis::detail {

/// An item is a matrix.
template <class T>
struct load_matrices {
  batch_job<T> job;
  matrix_stack<plain_of<T>> working;
  loaded_matrix<real_of<T>>* loaded;

  [[nodiscard]] index_t length() const { return job.rows() * job.cols() / 4; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t index, const Team& team) const {
    const auto state = job.load(team, index, working[index], 0);
    if (team.rank() == 0) loaded[index] = state;
  }
};

/// An item is a matrix's value with its vectors, or one of the vectors that complete a full basis.
template <class T>
struct store_results {
  using S = plain_of<T>;
  using R = real_of<T>;

  static constexpr index_t per_thread = 8;

  batch_job<T> job;
  const loaded_matrix<R>* loaded;
  matrix_ref<const R> values;
  matrix_stack<S> left;
  matrix_stack<S> right;

  [[nodiscard]] constexpr index_t columns() const { return std::max(job.cols(), left.cols()); }
  [[nodiscard]] index_t length() const { return job.rows(); }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t item, const Team& team) const {
    constexpr R nothing = std::numeric_limits<R>::quiet_NaN();
    const index_t index = item / columns();
    const index_t col = item - index * columns();
    const batch_status status = status_of(index);
    const bool is_done = status == batch_status::done;
    if (team.rank() == 0 && col == 0) job.statuses[index] = status;
    if (team.rank() == 0 && col < job.cols())
      job.values[index * job.cols() + col] =
          is_done ? loaded[index].unscale.times(values(col, index)) : nothing;
    if (right.empty()) return;

    const matrix_ref<S> leader = (job.is_adjoint || col >= job.cols() ? left : right)[index];
    const S phase = is_done ? leading_phase<T>(team, &leader(0, col), leader.rows) : static_cast<S>(nothing);
    const auto write = [&](const matrix_ref<S>& from, const matrix_ref<T>& to) {
      if (col >= to.cols) return;
      for (const index_t row : share(team, to.rows)) write_to(to(row, col), from(row, col) * phase);
    };
    write(left[index], job.left[index]);
    write(right[index], job.right[index]);
  }

 private:
  [[nodiscard]] PARAXIS_HOST_DEVICE batch_status status_of(index_t index) const {
    const auto [status, unscale] = loaded[index];
    if (status != batch_status::done) return status;
    if (!is_finite_number(values(0, index))) return batch_status::not_converged;
    const R largest = std::max(values(0, index), -values(values.rows - 1, index));
    return is_finite_number(unscale.times(largest)) ? status : batch_status::out_of_range;
  }
};

}  // namespace paraxis::detail
