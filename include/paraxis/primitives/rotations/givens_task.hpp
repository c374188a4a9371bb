#pragma once

#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/primitives/rotations/pair_ordering.hpp"
#include "paraxis/primitives/rotations/rotation.hpp"

namespace paraxis::detail {

/// Applies Givens rotations to disjoint pairs of columns. The grid has a column for each pair.
template <class T>
struct rotate_pairs {
  using S = working_of<T>;

  matrix_ref<T> matrix;
  const index_pair* pairs;
  const rotation<S>* rotations;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t pair) const {
    T& first = matrix(row, pairs[pair].first);
    T& second = matrix(row, pairs[pair].second);
    S x = read_as<S>(first);
    S y = read_as<S>(second);
    rotations[pair].apply(x, y);
    write_to(first, x);
    write_to(second, y);
  }
};

}  // namespace paraxis::detail
