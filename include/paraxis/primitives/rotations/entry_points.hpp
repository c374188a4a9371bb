#pragma once

#include <vector>

#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/primitives/rotations/pair_ordering.hpp"
#include "paraxis/primitives/rotations/reflection.hpp"
#include "paraxis/primitives/rotations/rotation.hpp"

namespace paraxis::detail {

template <class T, class K>
void apply_givens(const K& k, const matrix_ref<T>& a, const std::vector<index_pair>& pairs,
                  const std::vector<rotation<working_of<T>>>& rotations);

/// LAPACK's geqrf, with its three results apart.
template <class T, class K>
void factor_householder(const K& k, const matrix_ref<const T>& matrix, const matrix_ref<T>& vectors,
                        const matrix_ref<T>& taus, const matrix_ref<T>& triangle);

/// LAPACK's ormqr.
template <class T, class K>
void multiply_by_reflectors(const K& k, const matrix_ref<const T>& vectors, const matrix_ref<const T>& taus,
                            const matrix_ref<T>& a, reflection how);

template <class T, class K>
double orthogonality_loss(const K& k, const matrix_ref<const T>& q);

template <class T, class K>
double factorization_residual(const K& k, const matrix_ref<const T>& a, const matrix_ref<const T>& u,
                              const matrix_ref<const T>& middle, const matrix_ref<const T>& v);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/primitives/rotations/definitions.hpp"
#endif
