#pragma once

#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/core/number.hpp"
#include "paraxis/primitives/rotations/pair_ordering.hpp"

namespace paraxis::detail {

template <class T, class K>
real_of<T> norm_off_diagonal(const K& k, const matrix_ref<const T>& a);

/// Returns whether it rotated anything.
template <class T, class K>
bool sweep_in_place(const K& k, const matrix_ref<T>& a, const matrix_ref<T>& v, pair_ordering ordering);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/primitives/jacobi/definitions.hpp"
#endif
