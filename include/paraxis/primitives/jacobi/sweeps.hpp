#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "paraxis/core/progress.hpp"
#include "paraxis/primitives/blas/working.hpp"
#include "paraxis/primitives/jacobi/block_pairs.hpp"
#include "paraxis/primitives/jacobi/kernels.hpp"
#include "paraxis/primitives/jacobi/sweep_report.hpp"

// Jacobi sweeps over working matrices, by pairs of blocks.
namespace paraxis::detail {

/// One-sided sweeps put the largest entry at this power of two: sums of squares then stay in range for
/// columns that span nearly all of the scalar type's own range.
template <class S>
inline constexpr int one_sided_exponent = std::numeric_limits<real_of<S>>::max_exponent / 2 - 32;

/// At that scale, a column of at most this norm counts as zero.
template <class S>
real_of<S> vanished_norm() {
  return std::ldexp(real_of<S>{1}, -one_sided_exponent<S>);
}

template <class S>
rotation_threshold<real_of<S>> one_sided_threshold(index_t rows, double tol = 0) {
  using R = real_of<S>;
  return {std::max<R>((1 + std::sqrt(static_cast<R>(rows))) * epsilon_of<S>, tol), 0,
          squared(vanished_norm<S>() / 2)};
}

template <class S, jacobi_kernels<S> K>
class sweeper {
 public:
  using threshold = rotation_threshold<real_of<S>>;

  /// The cyclic ordering needs fewer sweeps, and the round robin keeps a GPU busier.
  sweeper(const K& k, index_t size, std::optional<pair_ordering> ordering, const stage& stage,
          bool sorts = true)
      : k_(k),
        stage_(stage),
        step_{ordering.value_or(K::on_device ? pair_ordering::round_robin : pair_ordering::cyclic), size,
              sorts} {
    if (size < 2) return;
    small_ = k.template allocate<S>(4, step_.slots() * step_.slot_size);
    states_ = k.template allocate<pair_state>(1, step_.slots());
    step_.blocks = &small_.ref()(0, 0);
    step_.right = &small_.ref()(1, 0);
    step_.remembered = &small_.ref()(3, 0);
    step_.states = states_.data();
  }

  /// Makes x's columns more nearly orthogonal, and rotates v's alike. Each sweep returns whether it rotated
  /// anything.
  [[nodiscard]] bool one_sided(const matrix_ref<S>& x, const matrix_ref<S>& v,
                               const threshold& tolerance) const {
    return each_step(step_, [&](const block_step<S>& step) {
      sweep_column_pairs(k_, x, step, tolerance);
      rotate_block_pairs(k_, v, step, pair_side::right);
    });
  }

  [[nodiscard]] bool hermitian(const matrix_ref<S>& a, const matrix_ref<S>& v,
                               const threshold& tolerance) const {
    return both_sides(step_, a, {}, v, tolerance);
  }

  [[nodiscard]] bool general(const matrix_ref<S>& a, const matrix_ref<S>& u, const matrix_ref<S>& v,
                             const threshold& tolerance) const {
    block_step<S> step = step_;
    if (step.size >= 2) step.left = &small_.ref()(2, 0);
    return both_sides(step, a, u, v, tolerance);
  }

 private:
  [[nodiscard]] bool both_sides(const block_step<S>& first, const matrix_ref<S>& a, const matrix_ref<S>& u,
                                const matrix_ref<S>& v, const threshold& tolerance) const {
    return each_step(first, [&](const block_step<S>& step) {
      k_.for_items(step.slots(), move_blocks<S>{a, step, false});
      sweep_pairs(k_, step, tolerance);
      rotate_block_pairs(k_, a, step, pair_side::right);
      rotate_block_pairs(k_, a.transposed(), step, pair_side::left_of_transpose);
      // The products leave rounding errors where the sweep has exact zeros.
      k_.for_items(step.slots(), move_blocks<S>{a, step, true});
      rotate_block_pairs(k_, u, step, pair_side::left);
      rotate_block_pairs(k_, v, step, pair_side::right);
    });
  }

  template <class Body>
  [[nodiscard]] bool each_step(block_step<S> step, Body body) const {
    if (step.size < 2) return false;
    for (; step.step < step.schedule().steps(); ++step.step) {
      stage_.report(step.step, step.schedule().steps());
      body(step);
    }
    const auto states = fetch(k_, states_);
    return std::any_of(states.begin(), states.end(),
                       [](pair_state state) { return state.rotated_in_sweep != 0; });
  }

  const K& k_;
  stage stage_;
  block_step<S> step_;
  buffer<S> small_;
  buffer<pair_state> states_;
};

/// Counts the sweeps up to the first that finds nothing to rotate.
template <class Sweep>
int sweep_until_settled(int max_sweeps, Sweep sweep) {
  for (int sweeps = 1; sweeps <= max_sweeps; ++sweeps) {
    if (!sweep()) return sweeps;
  }
  throw not_converged(concat("Jacobi's method did not converge within max_sweeps = ", max_sweeps));
}

/// Sweeps x's columns until they are orthogonal, and rotates v's alike. Returns the number of sweeps.
template <class S, jacobi_kernels<S> K>
int orthogonalize_columns(const K& k, const matrix_ref<S>& x, const matrix_ref<S>& v, int max_sweeps,
                          const stage& stage, std::optional<pair_ordering> ordering = {}, double tol = 0) {
  const sweeper<S, K> sweep(k, x.cols, ordering, stage);
  return sweep_until_settled(max_sweeps,
                             [&] { return sweep.one_sided(x, v, one_sided_threshold<S>(x.rows, tol)); });
}

/// The off-diagonal part's share of the Frobenius norm.
template <class S, blas_kernels<S> K>
double relative_off_norm(const K& k, const matrix_ref<S>& a) {
  const auto off = total_size(column_sizes(k, a, measured::off_diagonal)).norm;
  return off > 0 ? static_cast<double>(off / total_size(column_sizes(k, a)).norm) : 0;
}

}  // namespace paraxis::detail
