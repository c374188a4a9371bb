#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include "paraxis/primitives/blas/column_tasks.hpp"
#include "paraxis/primitives/jacobi/small_jacobi.hpp"
#include "paraxis/svd/batched/job.hpp"

namespace paraxis::detail {

/// One matrix of a batch, before and after the sweeps that each back end runs in its own way.
template <class T>
class batch_item {
 public:
  using S = plain_of<T>;
  using R = real_of<T>;

  /// `order` has an entry for each column.
  PARAXIS_HOST_DEVICE batch_item(const batch_job<T>& job, index_t index, S* workspace, int* order)
      : job_(job), index_(index), workspace_(workspace), order_(order) {}

  [[nodiscard]] PARAXIS_HOST_DEVICE matrix_ref<S> b() const {
    return {workspace_, job_.rows(), job_.cols(), 1, job_.b_stride()};
  }

  [[nodiscard]] PARAXIS_HOST_DEVICE matrix_ref<S> v() const {
    return {workspace_ + job_.b_size(), job_.right.first.rows, job_.right.first.cols, 1, job_.v_stride()};
  }

  /// Loads B and V. A matrix that is refused becomes zeros, which need no sweep.
  template <class Team>
  PARAXIS_HOST_DEVICE void start(const Team& team) {
    const auto [status, unscale] = job_.load(team, index_, b(), sweep_exponent);
    status_ = status;
    unscale_ = unscale;
    const matrix_ref<S> v = this->v();
    share_grid(team, v.rows, v.cols,
               [&](index_t row, index_t col) { v(row, col) = static_cast<S>(row == col ? 1 : 0); });
    team.sync();
  }

  /// After the sweeps: reads off the values, and brings the vectors to length 1 and to the sign rule.
  template <class Team>
  PARAXIS_HOST_DEVICE void normalize(const Team& team) {
    const R least_squares = job_.threshold().least_diagonal;
    for (const index_t col : share(team, job_.cols())) {
      // Rounded rotations scale a column of B just as they scale V's, so the ratio cancels that error.
      const R stretch = v().empty() ? 1 : to_unit_length(&v()(0, col), v().rows, 0);
      workspace_[job_.values_start() + col] =
          job_.is_hermitian ? real_part(b()(col, col))
                            : to_unit_length(&b()(0, col), job_.rows(), least_squares) / stretch;
      if (!v().empty() && (value(col) != 0 || job_.is_hermitian)) apply_sign_rule(col);
    }
    team.sync();
  }

  /// After `normalize`: writes the results, in descending order.
  template <class Team>
  PARAXIS_HOST_DEVICE void finish(const Team& team, bool converged) {
    const index_t cols = job_.cols();
    bool in_range = true;
    for (const index_t col : share(team, cols)) in_range &= is_finite_number(unscale_.times(value(col)));
    if (status_ == batch_status::done && !converged) status_ = batch_status::not_converged;
    if (status_ == batch_status::done && team_any(team, !in_range)) status_ = batch_status::out_of_range;
    if (team.rank() == 0) job_.statuses[index_] = status_;
    if (status_ != batch_status::done) return write_failure(team);

    for (const index_t col : share(team, cols)) {
      const index_t place = sorted_place(serial_team{}, static_cast<int>(cols), static_cast<int>(col),
                                         [&](int i) { return -value(i); });
      order_[place] = static_cast<int>(col);
      job_.values[index_ * cols + place] = unscale_.times(value(col));
    }
    team.sync();
    for (index_t place = 0; place < job_.left.first.cols; ++place) {
      if (place >= cols || value(order_[place]) == 0) complete_left(team, place);
    }
    write_vectors(team, b(), job_.left[index_]);
    write_vectors(team, v(), job_.right[index_]);
  }

 private:
  [[nodiscard]] PARAXIS_HOST_DEVICE R value(index_t col) const {
    return real_part(workspace_[job_.values_start() + col]);
  }

  [[nodiscard]] PARAXIS_HOST_DEVICE index_t column_at(index_t place) const {
    return place < job_.cols() ? order_[place] : place;
  }

  [[nodiscard]] PARAXIS_HOST_DEVICE S* left_at(index_t place) const { return &b()(0, column_at(place)); }

  /// Brings a column to length 1, and returns the length that it had: 0 if it has vanished.
  PARAXIS_HOST_DEVICE static R to_unit_length(S* column, index_t rows, R least_squares) {
    R squares = 0;
    for (index_t row = 0; row < rows; ++row) squares += squared(column[row]);
    // The margin covers a sweep that summed in another order, and took the column for vanished.
    if (squares <= 2 * least_squares) return 0;
    const R length = std::sqrt(squares);
    const R factor = 1 / length;
    for (index_t row = 0; row < rows; ++row) column[row] = column[row] * factor;
    return length;
  }

  PARAXIS_HOST_DEVICE void apply_sign_rule(index_t col) const {
    S* left = &b()(0, col);
    S* right = col < job_.cols() ? &v()(0, col) : nullptr;
    const S phase = job_.is_adjoint || right == nullptr ? leading_phase<T>(serial_team{}, left, job_.rows())
                                                        : leading_phase<T>(serial_team{}, right, job_.cols());
    for (index_t row = 0; row < job_.left.first.rows; ++row) left[row] = left[row] * phase;
    for (index_t row = 0; right != nullptr && row < job_.cols(); ++row) right[row] = right[row] * phase;
  }

  /// Completes the left basis by Gram-Schmidt, from the coordinate axis that the earlier vectors cover least.
  template <class Team>
  PARAXIS_HOST_DEVICE void complete_left(const Team& team, index_t place) {
    const index_t rows = job_.rows();
    S* column = left_at(place);
    const index_t axis = first_largest(team, rows, [&](index_t row) {
      R uncovered = 2;
      for (index_t earlier = 0; earlier < place; ++earlier) uncovered -= squared(left_at(earlier)[row]);
      return uncovered;
    });
    for (const index_t row : share(team, rows)) column[row] = static_cast<S>(row == axis ? 1 : 0);
    for (index_t visit = 0; visit < 2 * place; ++visit) {
      const S* earlier = left_at(visit % place);
      S along{};
      for (const index_t row : share(team, rows)) along += conjugate(earlier[row]) * column[row];
      along = team_sum(team, along);
      for (const index_t row : share(team, rows)) column[row] -= earlier[row] * along;
    }
    R squares = 0;
    for (const index_t row : share(team, rows)) squares += squared(column[row]);
    const R length = std::sqrt(team_sum(team, squares));
    for (const index_t row : share(team, rows)) column[row] = column[row] / length;
    team.sync();
    if (team.rank() == 0) apply_sign_rule(column_at(place));
    team.sync();
  }

  template <class Team>
  PARAXIS_HOST_DEVICE void write_vectors(const Team& team, const matrix_ref<S> from,
                                         const matrix_ref<T> to) const {
    for (index_t place = 0; place < to.cols; ++place) {
      const S* column = &from(0, column_at(place));
      T* out = &to(0, place);
      for (const index_t row : share(team, to.rows)) write_to(out[row], column[row]);
    }
  }

  template <class Team>
  PARAXIS_HOST_DEVICE void write_failure(const Team& team) const {
    constexpr R nothing = std::numeric_limits<R>::quiet_NaN();
    for (const index_t col : share(team, job_.cols())) job_.values[index_ * job_.cols() + col] = nothing;
    const auto spoil = [&](const matrix_ref<T>& vectors) {
      share_grid(team, vectors.rows, vectors.cols,
                 [&](index_t row, index_t col) { write_to(vectors(row, col), static_cast<S>(nothing)); });
    };
    spoil(job_.left[index_]);
    spoil(job_.right[index_]);
  }

  const batch_job<T>& job_;
  index_t index_;
  S* workspace_;
  int* order_;
  power_of_two<R> unscale_;
  batch_status status_ = batch_status::done;
};

}  // namespace paraxis::detail
