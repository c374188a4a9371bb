#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include "paraxis/data/view.hpp"
#include "paraxis/data/widening_view.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
namespace Eigen {
template <class Derived>
class DenseBase;  // NOLINT(readability-identifier-naming)
}

// What may be passed as a matrix. Eigen is only forward-declared, so that options headers need not include
// it.
namespace paraxis::detail {

template <class Derived>
void accepts_dense(const Eigen::DenseBase<Derived>&);

template <class X>
concept eigen_dense = requires(const X& x) {
  accepts_dense(x);
};

template <class X>
concept any_view = std::same_as<X, matrix_view<typename X::element_type, typename X::space>>;

template <class X>
concept view_owner = any_view<decltype(std::declval<X&>().view())>;

template <class X>
concept matrix_input = eigen_dense<X> || any_view<X> || view_owner<X> || std::same_as<X, widening_view>;

template <class X>
auto view_of(X& x) {
  if constexpr (any_view<std::remove_const_t<X>>) {
    return x;
  } else {
    return x.view();
  }
}

/// Empty for what is no matrix, since Clang works out a return type before it checks a constraint.
template <class X>
struct scalar_trait {};

template <class X>
requires(!eigen_dense<X> && matrix_input<std::remove_const_t<X>>) struct scalar_trait<X> {
  using type = std::remove_const_t<typename decltype(view_of(std::declval<X&>()))::element_type>;
};

template <>
struct scalar_trait<widening_view> {
  using type = float;
};

template <eigen_dense X>
struct scalar_trait<X> {
  using type = typename X::Scalar;
};

template <class X>
using scalar_of = typename scalar_trait<X>::type;

}  // namespace paraxis::detail
