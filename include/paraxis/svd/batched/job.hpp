#pragma once

#include <algorithm>

#include "paraxis/backend/common/team.hpp"
#include "paraxis/core/batch_status.hpp"
#include "paraxis/core/matrix_stack.hpp"
#include "paraxis/core/triangle.hpp"
#include "paraxis/primitives/rotations/rotation.hpp"

namespace paraxis::detail {

template <class R>
struct loaded_matrix {
  batch_status status = batch_status::done;
  power_of_two<R> unscale{};
};

/// A batch to decompose, with all its pointers resident. Wide matrices come as their adjoints.
template <class T>
struct batch_job {
  using S = plain_of<T>;
  using R = real_of<T>;

  batch_ref<const T> a;  ///< Tall or square.
  bool is_hermitian = false;
  bool is_adjoint = false;
  triangle read = triangle::both;
  index_t count = 0;
  sweep_limits limits{};
  R* values = nullptr;
  batch_ref<T> left{};   ///< Empty for a Hermitian matrix, and for values alone.
  batch_ref<T> right{};  ///< Empty for values alone.
  batch_status* statuses = nullptr;

  [[nodiscard]] constexpr index_t rows() const { return a.first.rows; }
  [[nodiscard]] constexpr index_t cols() const { return a.first.cols; }

  [[nodiscard]] batch_job part(index_t first, index_t matrices) const {
    batch_job job = *this;
    job.a.first = a[first];
    job.count = matrices;
    job.values += first * cols();
    job.left.first = left[first];
    job.right.first = right[first];
    job.statuses += first;
    return job;
  }

  /// For Jacobi sweeps, a matrix's workspace holds B, V and its values. Odd leading dimensions avoid bank
  /// conflicts on a GPU.
  [[nodiscard]] constexpr index_t b_stride() const { return rows() | 1; }
  [[nodiscard]] constexpr index_t v_stride() const { return cols() | 1; }
  [[nodiscard]] constexpr index_t b_size() const { return b_stride() * std::max(cols(), left.first.cols); }
  [[nodiscard]] constexpr index_t values_start() const { return b_size() + v_stride() * right.first.cols; }
  [[nodiscard]] constexpr index_t workspace_size() const { return values_start() + cols(); }

  [[nodiscard]] PARAXIS_HOST_DEVICE rotation_threshold<R> threshold() const {
    return rotation_threshold<R>::at_sweep_scale(is_hermitian, rows(), limits.tol);
  }

  /// Checks a matrix, and copies it to `b` with its largest entry at 2^`exponent`. One that is refused
  /// becomes zeros.
  template <class Team>
  PARAXIS_HOST_DEVICE loaded_matrix<R> load(const Team& team, index_t index, const matrix_ref<S>& b,
                                            int exponent) const {
    const matrix_ref<const T> from = a[index];
    R largest = 0;
    bool finite = true;
    share_grid(team, b.rows, b.cols, [&](index_t row, index_t col) {
      S value = holds(read, row, col) ? conjugate_if(is_adjoint, read_as<S>(from(row, col))) : S{};
      if (row == col && read != triangle::both) value = static_cast<S>(real_part(value));
      finite &= is_finite_number(value);
      largest = std::max(largest, largest_part(value));
      b(row, col) = value;
    });
    batch_status status = team_any(team, !finite) ? batch_status::non_finite : batch_status::done;
    largest = status == batch_status::done ? team_max(team, largest) : 0;
    const auto scale = power_of_two<R>::to_the(exponent - exponent_of(largest));
    team.sync();
    if (!is_hermitian) {
      share_grid(team, b.rows, b.cols,
                 [&](index_t row, index_t col) { b(row, col) = scale.times(b(row, col)); });
    } else if (symmetrize(team, b, scale) > asymmetry_allowed<T>(b.rows) * scale.times(largest) &&
               status == batch_status::done) {
      status = batch_status::asymmetric;
    }
    team.sync();
    if (status != batch_status::done)
      share_grid(team, b.rows, b.cols, [&](index_t row, index_t col) { b(row, col) = S{}; });
    return {status, scale.inverse()};
  }

 private:
  /// Scales it too. Returns how far the two triangles differed, if both were read.
  template <class Team>
  PARAXIS_HOST_DEVICE R symmetrize(const Team& team, const matrix_ref<S>& b, power_of_two<R> scale) const {
    R asymmetry = 0;
    share_grid(team, b.rows, b.cols, [&](index_t row, index_t col) {
      if (row > col) return;
      const S upper = scale.times(b(row, col));
      const S lower = conjugate(scale.times(b(col, row)));
      const bool are_both_read = read == triangle::both || row == col;
      if (read == triangle::both) asymmetry = std::max(asymmetry, largest_part(upper - lower));
      b(row, col) = (upper + lower) / static_cast<R>(are_both_read ? 2 : 1);
      b(col, row) = conjugate(b(row, col));
    });
    return team_max(team, asymmetry);
  }
};

/// The grid is a column of statuses. Every writer stores the same value, so they need no order.
struct flag_failures {
  const batch_status* statuses;
  index_t* has_failure;

  constexpr void operator()(index_t row, index_t /*col*/) const {
    if (statuses[row] != batch_status::done) *has_failure = 1;
  }
};

}  // namespace paraxis::detail
