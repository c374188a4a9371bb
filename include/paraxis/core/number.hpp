#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <concepts>
#include <limits>
#include <type_traits>

#include "paraxis/core/scalar.hpp"

#ifdef __CUDACC__
#define PARAXIS_HOST_DEVICE __host__ __device__
#else
#define PARAXIS_HOST_DEVICE
#endif

// Keeps the next loop rolled on a GPU, where it seldom repeats or has a long body.
#ifdef __CUDA_ARCH__
#define PARAXIS_ROLLED _Pragma("unroll 1")
#else
#define PARAXIS_ROLLED
#endif

// For code that must keep its caller's instruction set, or its caller's arrays in registers.
#define PARAXIS_ALWAYS_INLINE __attribute__((always_inline)) inline
#ifdef __CUDACC__
#define PARAXIS_INLINE_LAMBDA
#else
#define PARAXIS_INLINE_LAMBDA __attribute__((always_inline))
#endif

// Arithmetic that is generic over real and complex scalars, on the host and the device.
namespace paraxis::detail {

/// Unlike std::complex, it works on a GPU, and multiplies without a library call.
template <class R>
struct alignas(sizeof(R) < 8 ? 8 : 16) complex_number {
  complex_number() = default;
  constexpr complex_number(R real, R imaginary = 0) : re(real), im(imaginary) {}

  friend constexpr complex_number operator-(complex_number a) { return {-a.re, -a.im}; }
  friend constexpr complex_number operator+(complex_number a, complex_number b) {
    return {a.re + b.re, a.im + b.im};
  }
  friend constexpr complex_number operator-(complex_number a, complex_number b) { return a + -b; }
  friend constexpr complex_number operator*(complex_number a, complex_number b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  friend constexpr complex_number operator*(complex_number a, R b) { return {a.re * b, a.im * b}; }
  friend constexpr complex_number operator/(complex_number a, R b) { return {a.re / b, a.im / b}; }
  constexpr complex_number& operator+=(complex_number b) { return *this = *this + b; }
  constexpr complex_number& operator-=(complex_number b) { return *this = *this - b; }

  R re;
  R im;
};

template <class T>
struct number_traits {
  using real = T;
  using plain = T;
  using working = std::conditional_t<std::same_as<T, float>, double, T>;
};

template <class R>
struct number_traits<complex_number<R>> {
  using real = R;
  using plain = complex_number<R>;
  using working = complex_number<double>;
};

template <class R>
struct number_traits<std::complex<R>> : number_traits<complex_number<R>> {};

template <class T>
using real_of = typename number_traits<T>::real;

/// The same precision, in a type that kernels can compute with.
template <class T>
using plain_of = typename number_traits<T>::plain;

/// At least double. All but large or batched matrices of `T` are decomposed in it.
template <class T>
using working_of = typename number_traits<T>::working;

template <class T>
using working_real = real_of<working_of<T>>;

template <class T>
inline constexpr bool is_complex = !std::same_as<real_of<T>, T>;

/// What every back end can decompose. The CPU's can also take long double.
template <class T>
concept portable_scalar = real_scalar<real_of<T>>;

template <class T>
inline constexpr real_of<T> epsilon_of = std::numeric_limits<real_of<T>>::epsilon();

template <class S>
PARAXIS_HOST_DEVICE constexpr real_of<S> real_part(S x) {
  if constexpr (is_complex<S>) {
    return x.re;
  } else {
    return x;
  }
}

template <class S>
PARAXIS_HOST_DEVICE constexpr real_of<S> imaginary_part([[maybe_unused]] S x) {
  if constexpr (is_complex<S>) {
    return x.im;
  } else {
    return 0;
  }
}

/// A real `S` drops the imaginary part.
template <class S>
PARAXIS_HOST_DEVICE constexpr S from_parts(real_of<S> real, [[maybe_unused]] real_of<S> imaginary) {
  if constexpr (is_complex<S>) {
    return {real, imaginary};
  } else {
    return real;
  }
}

template <class S>
PARAXIS_HOST_DEVICE constexpr S conjugate(S x) {
  return from_parts<S>(real_part(x), -imaginary_part(x));
}

template <class S>
constexpr S conjugate_if(bool wanted, S x) {
  return wanted ? conjugate(x) : x;
}

/// |x| squared.
template <class S>
PARAXIS_HOST_DEVICE constexpr real_of<S> squared(S x) {
  return real_part(x * conjugate(x));
}

/// std::max, for a user's kernel that is compiled without --expt-relaxed-constexpr.
template <class R>
PARAXIS_HOST_DEVICE constexpr R greater_of(R a, R b) {
  return a < b ? b : a;
}

/// max(|re|, |im|): within a factor of 1.42 of |x|, and cannot overflow.
template <class S>
PARAXIS_HOST_DEVICE real_of<S> largest_part(S x) {
  if constexpr (is_complex<S>) {
    return greater_of(std::abs(x.re), std::abs(x.im));
  } else {
    return std::abs(x);
  }
}

/// a / b, scaled so that |b|^2 cannot overflow or underflow.
template <class S>
PARAXIS_HOST_DEVICE S quotient(S a, S b) {
  const S unit = b / largest_part(b);
  return a * conjugate(unit) / squared(unit) / largest_part(b);
}

/// a / b, within two units in the last place.
template <class R>
PARAXIS_HOST_DEVICE R quick_quotient(R a, R b) {
#ifdef __CUDA_ARCH__
  return sizeof(R) == 4 ? __fdividef(static_cast<float>(a), static_cast<float>(b)) : a / b;
#else
  return a / b;
#endif
}

/// 1 / sqrt(x) for a normal x, within about a unit in the last place.
template <class R>
PARAXIS_HOST_DEVICE R inverse_root(R x) {
#ifdef __CUDA_ARCH__
  const R rough = rsqrt(x);
  return sizeof(R) == 8 ? rough : fma(rough / 2, fma(-x * rough, rough, R{1}), rough);
#else
  return std::sqrt(x) / x;
#endif
}

template <class S>
PARAXIS_HOST_DEVICE bool is_finite_number(S x) {
  if constexpr (is_complex<S>) {
    return is_finite_number(x.re) && is_finite_number(x.im);
  } else if constexpr (std::same_as<S, float>) {
    return is_finite_float(x);
  } else if constexpr (std::same_as<S, double>) {
    return is_finite(x);
  } else {
    return std::isfinite(x);
  }
}

/// Reads any scalar, a user's std::complex too, as an `S`.
template <class S, class T>
PARAXIS_HOST_DEVICE S read_as(const T& from) {
  using R = real_of<S>;
  if constexpr (std::same_as<T, plain_of<T>>) {
    return from_parts<S>(static_cast<R>(real_part(from)), static_cast<R>(imaginary_part(from)));
  } else {
    const auto* parts = reinterpret_cast<const real_of<T>*>(&from);
    return from_parts<S>(static_cast<R>(parts[0]), static_cast<R>(parts[1]));
  }
}

template <class T, class S>
PARAXIS_HOST_DEVICE void write_to(T& to, const S& value) {
  const auto rounded = read_as<plain_of<T>>(value);
  if constexpr (std::same_as<T, plain_of<T>>) {
    to = rounded;
  } else {
    auto* parts = reinterpret_cast<real_of<T>*>(&to);
    parts[0] = rounded.re;
    parts[1] = rounded.im;
  }
}

/// Two factors, since the power that brings a subnormal number to 1 is itself out of range.
template <class R>
struct power_of_two {
  R first = 1;
  R second = 1;

  PARAXIS_HOST_DEVICE static power_of_two to_the(int exponent) {
    return {std::ldexp(R{1}, exponent / 2), std::ldexp(R{1}, exponent - exponent / 2)};
  }

  [[nodiscard]] constexpr power_of_two inverse() const { return {1 / first, 1 / second}; }

  template <class S>
  [[nodiscard]] PARAXIS_HOST_DEVICE S times(S x) const {
    if constexpr (is_complex<S>) {
      return {times(x.re), times(x.im)};
    } else {
      // -ffast-math would multiply the factors first.
#if defined(__clang__) && !defined(__CUDACC__)
#pragma clang fp reassociate(off)
      return x * first * second;
#elif defined(__ASSOCIATIVE_MATH__) && !defined(__CUDA_ARCH__)
      const volatile S partly = x * first;
      return partly * second;
#else
      return x * first * second;
#endif
    }
  }
};

/// The e with 2^e <= x < 2^(e + 1), or 0 for 0.
template <class R>
PARAXIS_HOST_DEVICE int exponent_of(R x) {
  int exponent = 0;
  std::frexp(x, &exponent);
  return x > 0 ? exponent - 1 : 0;
}

}  // namespace paraxis::detail
