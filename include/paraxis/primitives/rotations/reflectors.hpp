#pragma once

#include <algorithm>
#include <type_traits>

#include "paraxis/primitives/blas/stacks.hpp"
#include "paraxis/primitives/rotations/householder_tasks.hpp"
#include "paraxis/primitives/rotations/kernels.hpp"

// Products with sequences of Householder reflectors, in the compact WY form.
namespace paraxis::detail {

enum class applied { directly, as_adjoint };

/// Some consecutive reflectors, as blocks I - V T V'. All the triangles are found at once, since each is a
/// long chain of small steps.
template <class S, blas_kernels<S> K>
class wy_blocks {
 public:
  wy_blocks(const K& k, const reflector_sequence<S>& q, index_t first, const partition& blocks)
      : k_(k),
        blocks_(blocks),
        v_(k, q.vectors.rows() - first, blocks.total, q.vectors.count),
        t_(k, std::min(blocks.piece, blocks.total), blocks.total, q.vectors.count) {
    const matrix_ref<S> all = v_.side_by_side();
    k.for_entries(all.rows, all.cols, copy_reflectors<S>{q.vectors.corner(first, first), v_.ref()});
    const working_stack<S> products(k, t_.ref().rows(), blocks.total, q.vectors.count);
    for (index_t i = 0; i < blocks.count(); ++i)
      gemm(k, adjoint(v(i)), as_is(v(i)), square(products, i), assigning);
    k.for_items(all.cols, form_wy_factor<S>{products.side_by_side(), q.taus + first, q.vectors.cols(),
                                            t_.side_by_side(), blocks.total});
  }

  /// `target` has V's rows.
  void apply(const matrix_stack<S>& target, applied how, bool is_identity) const {
    const working_stack<S> scratch(k_, t_.ref().rows(), 2 * target.cols(), target.count);
    for (index_t step = 0; step < blocks_.count(); ++step) {
      const index_t i = how == applied::as_adjoint ? step : blocks_.count() - 1 - step;
      const matrix_stack<S> rows = target.corner(blocks_.first(i), is_identity ? blocks_.first(i) : 0);
      const matrix_stack<S> along = scratch.ref().block(0, 0, blocks_.size(i), rows.cols());
      const matrix_stack<S> weights = scratch.ref().block(0, target.cols(), blocks_.size(i), rows.cols());
      gemm(k_, adjoint(v(i)), as_is(rows), along, assigning);
      gemm(k_, how == applied::as_adjoint ? adjoint(square(t_, i)) : as_is(square(t_, i)), as_is(along),
           weights, assigning);
      gemm(k_, as_is(v(i)), as_is(weights), rows, subtracting);
    }
  }

 private:
  [[nodiscard]] matrix_stack<S> v(index_t i) const {
    return v_.ref().corner(blocks_.first(i), blocks_.first(i)).middle_cols(0, blocks_.size(i));
  }

  [[nodiscard]] matrix_stack<S> square(const working_stack<S>& all, index_t i) const {
    return all.ref().block(0, blocks_.first(i), blocks_.size(i), blocks_.size(i));
  }

  const K& k_;
  partition blocks_;
  working_stack<S> v_;
  working_stack<S> t_;
};

/// target <- Q target, or Q' target, for each matrix of a stack. If the target `is_identity`, the columns
/// that a block cannot change are skipped.
template <class S, blas_kernels<S> K>
void apply_reflectors(const K& k, const reflector_sequence<S>& q,
                      const std::type_identity_t<matrix_stack<S>>& target, applied how = applied::directly,
                      bool is_identity = false) {
  if (target.empty() || q.vectors.empty()) return;
  if constexpr (reflection_kernels<K, S>) {
    if (how == applied::directly && reflect_directly(k, q, target)) return;
  }
  const index_t block = q.vectors.rows() > 512 ? (K::on_device ? q.vectors.rows() > 3000 ? 256 : 128 : 96)
                                               : (K::on_device ? 64 : 32);
  const partition spans{q.vectors.cols(), 8 * block};
  for (index_t step = 0; step < spans.count(); ++step) {
    const index_t span = how == applied::as_adjoint ? step : spans.count() - 1 - step;
    const index_t first = spans.first(span);
    wy_blocks<S, K>(k, q, first, {spans.size(span), block})
        .apply(target.corner(first, is_identity ? first : 0), how, is_identity);
  }
}

/// Q [top; 0].
template <class S, blas_kernels<S> K>
buffer<S> reflected(const K& k, const reflector_sequence<S>& q, const matrix_ref<S>& top) {
  buffer<S> result = working_matrix<S>(k, q.vectors.rows(), top.cols);
  convert(k, top, result.ref().middle_rows(0, top.rows));
  set_zero(k, result.ref().corner(top.rows, 0));
  apply_reflectors(k, q, result.ref());
  return result;
}

/// The first `cols` columns of Q.
template <class S, blas_kernels<S> K>
buffer<S> form_reflectors(const K& k, const reflector_sequence<S>& q, index_t cols) {
  buffer<S> basis = identity_matrix<S>(k, q.vectors.rows(), cols);
  apply_reflectors(k, q, basis.ref(), applied::directly, true);
  return basis;
}

}  // namespace paraxis::detail
