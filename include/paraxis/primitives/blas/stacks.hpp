#pragma once

#include <utility>

#include "paraxis/core/matrix_stack.hpp"
#include "paraxis/primitives/blas/working.hpp"

// Working matrices, many at a time.
namespace paraxis::detail {

/// Uninitialised working matrices, side by side.
template <class S>
class working_stack {
 public:
  working_stack() = default;

  template <any_executor K>
  working_stack(const K& k, index_t rows, index_t cols, index_t count)
      : all_(working_matrix<S>(k, rows, cols * count)), count_(count) {}

  [[nodiscard]] matrix_stack<S> ref() const { return stack_of(all_.ref(), count_); }
  [[nodiscard]] matrix_ref<S> side_by_side() const { return all_.ref(); }
  [[nodiscard]] buffer<S> release() && { return std::move(all_); }

 private:
  buffer<S> all_;
  index_t count_ = 1;
};

/// A gemm operand for each matrix of a stack.
template <class S>
struct stacked_operand {
  operand<S> first;
  index_t spacing;
};

template <class S>
stacked_operand<S> as_is(const matrix_stack<S>& stack) {
  return {as_is(stack.first), stack.spacing};
}

template <class S>
stacked_operand<S> adjoint(const matrix_stack<S>& stack) {
  return {adjoint(stack.first), stack.spacing};
}

template <class S, blas_kernels<S> K>
void gemm(const K& k, const stacked_operand<S>& a, const stacked_operand<S>& b, const matrix_stack<S>& out,
          const epilogue& how) {
  if (out.count == 1) return gemm(k, a.first, b.first, out.first, how);
  if (!out.empty())
    gemm_batched(k, a.first, b.first, out.first, how, {a.spacing, b.spacing, out.spacing, out.count});
}

}  // namespace paraxis::detail
