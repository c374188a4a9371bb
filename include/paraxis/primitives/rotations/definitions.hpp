#pragma once

#include <cmath>
#include <vector>

#include "paraxis/primitives/blas/scaled_matrix.hpp"
#include "paraxis/primitives/rotations/entry_points.hpp"
#include "paraxis/primitives/rotations/givens_task.hpp"
#include "paraxis/primitives/rotations/qr.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

template <class T, class K>
void apply_givens(const K& k, const matrix_ref<T>& a, const std::vector<index_pair>& pairs,
                  const std::vector<rotation<working_of<T>>>& rotations) {
  const buffer<T> staged = a.on_device == K::on_device ? buffer<T>() : resident_copy(k, a.read_only());
  const matrix_ref<T> target = a.on_device == K::on_device ? a : staged.ref();
  k.for_entries(a.rows, std::ssize(pairs),
                rotate_pairs<T>{target, upload(k, pairs).data(), upload(k, rotations).data()});
  if (a.on_device != K::on_device) k.copy(staged.cref(), a);
  k.finish();
}

template <class T, class K>
void factor_householder(const K& k, const matrix_ref<const T>& matrix, const matrix_ref<T>& vectors,
                        const matrix_ref<T>& taus, const matrix_ref<T>& triangle) {
  const auto [a, exponent] = load_scaled(k, matrix);
  const auto found_taus = factor_in_place(k, a.ref());
  store_matrix(k, a.ref(), vectors, {.part = matrix_part::unit_lower});
  store_matrix(k, found_taus.ref().transposed(), taus);
  store_unscaled(k, working_copy(k, a.ref().middle_rows(0, taus.rows), {.part = matrix_part::upper}).ref(),
                 exponent, triangle);
}

template <class T, class K>
void multiply_by_reflectors(const K& k, const matrix_ref<const T>& vectors, const matrix_ref<const T>& taus,
                            const matrix_ref<T>& a, reflection how) {
  using S = working_of<T>;
  const buffer<S> working_vectors = converted_copy<S>(k, resident<T>(k, vectors).ref());
  const buffer<S> working_taus = converted_copy<S>(k, resident<T>(k, taus).ref());
  // A Q is the adjoint of Q' A'.
  const bool is_right = how == reflection::right || how == reflection::right_adjoint;
  auto [target, exponent] = load_scaled(k, a.read_only(), {.takes_adjoint = is_right});
  const bool is_direct = how == reflection::left || how == reflection::right_adjoint;
  apply_reflectors(k, reflector_sequence<S>{working_vectors.ref(), working_taus.data()}, target.ref(),
                   is_direct ? applied::directly : applied::as_adjoint);
  if (is_right) target = working_copy(k, target.ref().transposed(), {.conjugates = true});
  store_unscaled(k, target.ref(), exponent, a);
}

template <class T, class K>
double orthogonality_loss(const K& k, const matrix_ref<const T>& q) {
  const auto [columns, exponent] = load_scaled(k, q);
  const auto loss = identity_matrix<working_of<T>>(k, q.cols, q.cols);
  gemm(k, adjoint(columns.ref()), as_is(columns.ref()), loss.ref(), {-std::ldexp(1.0, 2 * exponent), true});
  const auto largest = total_size(column_sizes(k, loss.ref(), measured::magnitudes)).largest;
  return largest < 0 ? HUGE_VAL : static_cast<double>(largest);
}

template <class T, class K>
double factorization_residual(const K& k, const matrix_ref<const T>& a, const matrix_ref<const T>& u,
                              const matrix_ref<const T>& middle, const matrix_ref<const T>& v) {
  const auto [rest, exponent] = load_scaled(k, a);
  auto [left, left_exponent] = load_scaled(k, u);
  const auto [inner, inner_exponent] = load_scaled(k, middle);
  const auto [right, right_exponent] = load_scaled(k, v);
  if (middle.cols == 1 && v.cols != 1) {
    convert(k, left.ref(), left.ref(), {.column_factors = inner.data()});
  } else {
    left = product_of(k, as_is(left.ref()), as_is(inner.ref()));
  }
  const auto whole = total_size(column_sizes(k, rest.ref())).norm;
  gemm(k, as_is(left.ref()), adjoint(right.ref()), rest.ref(),
       {-std::ldexp(1.0, left_exponent + inner_exponent + right_exponent - exponent), true});
  const auto left_over = total_size(column_sizes(k, rest.ref()));
  return left_over.largest < 0 ? HUGE_VAL : static_cast<double>(left_over.norm / (whole > 0 ? whole : 1));
}

}  // namespace paraxis::detail
