#pragma once

#include "paraxis/data/stored_matrix.hpp"
#include "paraxis/primitives/condensed/options.hpp"

namespace paraxis::detail {

/// The diagonal and the off-diagonal, and the orthogonal factors if they were asked for.
template <class T>
struct reduction_result {
  stored_vector<real_of<T>> diagonal{};
  stored_vector<real_of<T>> off_diagonal{};
  bool has_factors = false;
  stored_matrix<T> left{};
  stored_matrix<T> right{};

  [[nodiscard]] const reduction_result& with_factors() const {
    require(has_factors, "this needs the factors: set `factors` in the options");
    return *this;
  }
};

template <class T, class K>
reduction_result<T> condense(const K& k, const matrix_ref<const T>& matrix, bool is_hermitian,
                             const reduction_options& options, host_allocator<T> allocator);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/primitives/condensed/definitions.hpp"
#endif
