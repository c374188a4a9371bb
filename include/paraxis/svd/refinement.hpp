#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "paraxis/eigh/dense.hpp"
#include "paraxis/svd/factors.hpp"
#include "paraxis/svd/refinement_tasks.hpp"

namespace paraxis::detail {

/// Jacobi's method, started so near the answer that a few matrix products finish it.
///
/// B = A V throughout, with V orthogonal, so the result is backward stable however roughly the eigenvectors
/// of A'A start it. Each round applies all the small rotations that B's columns still need at once.
template <class S, decomposition_kernels<S> K>
class svd_refinement {
 public:
  /// `a` is tall, and scaled to about 1.
  svd_refinement(const K& k, buffer<S> a, wanted_vectors wanted, const stage& stage = {})
      : k_(k), wanted_(wanted), stage_(stage), b_(std::move(a)) {}

  svd_factors<S> run(int most_rounds = 8) && {
    stage_.report(0.0);
    start();
    int round = 0;
    for (; round < most_rounds && refine(); ++round) stage_.report(round + 2, most_rounds + 2);
    if (round == most_rounds) finish_by_sweeps();
    stage_.report(1.0);
    return factors_of_orthogonal(k_, std::move(b_), std::move(v_), 2 * noise_, wanted_);
  }

 private:
  static constexpr bool is_float = std::same_as<real_of<S>, float>;

  void start() {
    v_ = gram_of(k_, b_.ref());
    const std::vector<double> squares = eigh_quickly(k_, v_.ref()).values;
    noise_ = epsilon_of<S> * std::sqrt(std::max(0.0, std::accumulate(squares.begin(), squares.end(), 0.0)));
    multiply_in_place(k_, b_.ref(), v_.ref(), assigning);
    if (wanted_ == wanted_vectors::none) v_ = working_matrix<S>(k_, 0, b_.cols());
    stage_.report(0.1);
    separate_unresolved(0, squares);
  }

  /// Rotates some columns by the eigenvectors of their Gram matrix.
  void separate(index_t first, index_t count) {
    if (count < 2) return;
    std::vector<double> squares;
    {
      const buffer<S> gram = gram_of(k_, b_.ref().middle_cols(first, count));
      const std::vector<double> diagonal = real_diagonal(k_, gram.ref());
      const double largest = *std::max_element(diagonal.begin(), diagonal.end());
      if (largest <= noise_ * noise_) return;
      convert(k_, gram.ref(), gram.ref(), {.scale = power_of_two<double>::to_the(-exponent_of(largest))});
      squares = eigh_quickly(k_, gram.ref()).values;
      multiply_in_place(k_, b_.ref().middle_cols(first, count), gram.ref(), assigning);
      multiply_in_place(k_, v_.ref().middle_cols(first, count), gram.ref(), assigning);
    }
    separate_unresolved(first, squares);
  }

  /// A Gram matrix cannot resolve eigenvalues far below its largest, so those columns get one of their own.
  void separate_unresolved(index_t first, const std::vector<double>& squares) {
    const index_t unresolved = std::count_if(squares.begin(), squares.end(), [&](double value) {
      return value < (is_float ? 1e-4 : 1e-8) * squares.front();
    });
    separate(first + std::ssize(squares) - unresolved, unresolved);
  }

  /// Returns false if the columns were orthogonal already.
  bool refine() {
    const double tolerance = 4 * std::sqrt(static_cast<double>(b_.rows())) * epsilon_of<S>;
    buffer<S> angles = gram_of(k_, b_.ref());
    const buffer<S> squares = working_copy(k_, angles.ref().diagonal());
    const auto resident_surveys = k_.template allocate<column_survey>(1, b_.cols());
    k_.for_items(b_.cols(), find_small_angles<S>{angles.ref(), squares.data(), noise_ * noise_, tolerance / 4,
                                                 resident_surveys.data()});
    const std::vector<column_survey> surveys = fetch(k_, resident_surveys);
    double worst_cosine = 0;
    double norm_bound = 0;
    for (const column_survey& survey : surveys) {
      worst_cosine = std::max(worst_cosine, survey.worst_cosine);
      norm_bound = std::max(norm_bound, survey.angles);
    }
    if (worst_cosine <= tolerance) return false;

    index_t settled = 0;
    while (settled < b_.cols() && surveys[settled].first_partner == settled) ++settled;
    rotate(std::move(angles), norm_bound, settled);
    for (index_t first = 0, last = 0; first < b_.cols(); first = ++last) {
      for (index_t col = first; col <= last; ++col) last = std::max(last, surveys[col].reach);
      separate(first, last - first + 1);
    }
    return true;
  }

  /// Applies I + K + K^2 / 2, which misses being orthogonal by K^4 / 4. K's leading `settled` x `settled`
  /// block is zero.
  void rotate(buffer<S> angles, double norm_bound, index_t settled) {
    constexpr double widest_norm = is_float ? 1.5e-2 : 1e-4;
    if (norm_bound == 0) return;
    if (norm_bound > widest_norm)
      scale_each_column(k_, angles.ref(), [&](index_t /*col*/) { return widest_norm / norm_bound; });
    if (norm_bound * norm_bound > epsilon_of<S>) {
      buffer<S> sum = working_copy(k_, angles.ref());
      gemm(k_, as_is(angles.ref()), as_is(angles.ref()), sum.ref(), {0.5, true});
      angles = std::move(sum);
      settled = 0;
    }
    for (const matrix_ref<S>& x : {b_.ref(), v_.ref()}) {
      if (2 * settled < x.cols) {
        multiply_in_place(k_, x, angles.ref(), adding);
        continue;
      }
      const matrix_ref<S> tail = x.corner(0, settled);
      const buffer<S> new_tail = working_copy(k_, tail);
      gemm(k_, as_is(x), as_is(angles.ref().corner(0, settled)), new_tail.ref(), adding);
      gemm(k_, as_is(tail), as_is(angles.ref().block(settled, 0, tail.cols, settled)),
           x.middle_cols(0, settled), adding);
      convert(k_, new_tail.ref(), tail);
    }
  }

  /// Slow, but it converges from any start.
  void finish_by_sweeps() {
    const auto b = converted_copy<working_of<S>>(k_, b_.ref());
    const auto v = converted_copy<working_of<S>>(k_, v_.ref());
    orthogonalize_columns(k_, b.ref(), v.ref(), svd_options{}.max_sweeps, stage_.named("Jacobi sweep"));
    convert(k_, b.ref(), b_.ref());
    convert(k_, v.ref(), v_.ref());
  }

  const K& k_;
  wanted_vectors wanted_;
  stage stage_;
  buffer<S> b_;
  buffer<S> v_;
  double noise_ = 0;  // Columns up to this length hold only rounding errors.
};

}  // namespace paraxis::detail
