#pragma once

#include <cmath>
#include <string_view>

#include "paraxis/core/index.hpp"
#include "paraxis/core/number.hpp"

namespace paraxis {

/// Which entries of a symmetric or Hermitian matrix are read.
enum class triangle {
  both,   ///< All of them, and mirror images must agree within rounding.
  lower,  ///< Those on and below the diagonal. The others may hold anything.
  upper,  ///< Those on and above it.
};

/// The value's name, as C++ spells it.
constexpr std::string_view name_of(triangle part) {
  return part == triangle::both ? "both" : (part == triangle::lower ? "lower" : "upper");
}

namespace detail {

PARAXIS_HOST_DEVICE constexpr bool holds(triangle part, index_t row, index_t col) {
  return part == triangle::both || (part == triangle::lower ? row >= col : row <= col);
}

/// How far a matrix of `T` may differ from its adjoint through rounding alone, relative to its largest entry.
template <class T>
PARAXIS_HOST_DEVICE real_of<T> asymmetry_allowed(index_t size) {
  return 16 * std::sqrt(static_cast<real_of<T>>(size)) * epsilon_of<T>;
}

}  // namespace detail
}  // namespace paraxis
