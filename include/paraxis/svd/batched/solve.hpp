#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "paraxis/primitives/blas/scaled_matrix.hpp"
#include "paraxis/primitives/blas/stacks.hpp"
#include "paraxis/svd/batched/model.hpp"
#include "paraxis/svd/rank.hpp"

// Least squares and pseudo-inverses, from the SVDs of a batch.
namespace paraxis::detail {

/// Each matrix's pseudo-inverse as a product W U', where U has zeros beyond the rank.
template <class T, class K>
class inverted_batch {
 public:
  using S = working_of<T>;

  inverted_batch(const K& k, const batch_model<T>& model, std::optional<double> tolerance)
      : k_(k),
        count_(model.count()),
        u_(converted_copy<S>(k, model.u.ref())),
        w_(converted_copy<S>(k, model.v.ref())) {
    const index_t size = model.values.rows();
    const std::vector<real_of<T>> values = on_host(k, model.values.cref().transposed());
    const auto cut = rank_cut<double>(model.rows, model.cols, epsilon_of<T>, tolerance);
    const auto counts = [&](index_t col) { return values[col] > cut * values[col - col % size]; };
    scale_each_column(k, u_.ref(), [&](index_t col) { return counts(col) ? 1.0 : 0.0; });
    scale_each_column(k, w_.ref(), [&](index_t col) { return counts(col) ? 1 / double{values[col]} : 0.0; });
    ranks_.resize(count_);
    for (index_t col = 0; col < std::ssize(values); ++col) ranks_[col / size] += counts(col) ? 1 : 0;
  }

  [[nodiscard]] batch_solution<T> pseudo_inverses() const {
    return {stored(product(as_is(w()), adjoint(u())), 0), ranks_};
  }

  /// The right-hand sides stand side by side.
  [[nodiscard]] batch_solution<T> solutions(const matrix_ref<const T>& targets) const {
    const scaled_matrix<S> b = load_scaled(k_, targets);
    const matrix_stack<S> residuals = stack_of(b.values.ref(), count_);
    const working_stack<S> along = product(adjoint(u()), as_is(residuals));
    gemm(k_, as_is(u()), as_is(along.ref()), residuals, subtracting);
    std::vector<double> norms = norms_of(column_sizes(k_, b.values.ref()));
    for (double& norm : norms) norm = std::ldexp(norm, b.exponent);
    return {stored(product(as_is(w()), as_is(along.ref())), b.exponent), ranks_, std::move(norms)};
  }

 private:
  [[nodiscard]] matrix_stack<S> u() const { return stack_of(u_.ref(), count_); }
  [[nodiscard]] matrix_stack<S> w() const { return stack_of(w_.ref(), count_); }

  [[nodiscard]] working_stack<S> product(const stacked_operand<S>& a, const stacked_operand<S>& b) const {
    working_stack<S> out(k_, a.first.values.rows, b.first.values.cols, count_);
    gemm(k_, a, b, out.ref(), assigning);
    return out;
  }

  [[nodiscard]] stored_batch<T> stored(const working_stack<S>& stack, int exponent) const {
    const matrix_ref<S> all = stack.side_by_side();
    stored_batch<T> result(k_, all.rows, all.cols);
    store_unscaled(k_, all, exponent, result.ref());
    return result;
  }

  const K& k_;
  index_t count_;
  buffer<S> u_;
  buffer<S> w_;
  std::vector<index_t> ranks_;
};

}  // namespace paraxis::detail
