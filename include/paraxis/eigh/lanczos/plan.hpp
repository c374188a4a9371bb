#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>

#include "paraxis/core/index.hpp"
#include "paraxis/core/number.hpp"
#include "paraxis/primitives/blas/table_operator.hpp"

// What a Lanczos iteration is to find, and what that should cost. Times are rough, and come from shapes
// alone: a clock would make results differ from run to run.
namespace paraxis::detail {

/// A matrix with a side this short is always decomposed whole, which takes milliseconds and gives its rank.
inline constexpr index_t widest_always_dense = 512;

/// Up to this size, one core finds a basis's Ritz pairs sooner than a device or a team of threads.
inline constexpr index_t largest_ritz_on_host = 512;

/// A value errs by at most its residual, or by twice that amid a crowd of others.
template <class T>
inline constexpr double default_tol = std::same_as<real_of<T>, float> ? 3e-7 : 3e-11;

inline constexpr double no_limit = std::numeric_limits<double>::max();

/// Of a few cores, or of a large GPU. Only ratios matter.
template <class K>
struct cost_model {
  static constexpr double flop_rate = K::on_device ? 4e13 : 1.5e11;  ///< In double.
  static constexpr double digit_rate = 5 * flop_rate;  ///< The same for a Gram matrix from digits.
  static constexpr double byte_rate = K::on_device ? 2.1e12 : 3e10;
  static constexpr double upload_rate = K::on_device ? 2.5e10 : byte_rate;
  static constexpr double step_latency = K::on_device ? 1.5e-4 : 1e-5;

  /// Of a matrix times `width` vectors.
  static double product(index_t rows, index_t cols, index_t entry_bytes, index_t width) {
    return static_cast<double>(rows) * static_cast<double>(cols) *
           std::max(static_cast<double>(entry_bytes) / byte_rate, 2 * static_cast<double>(width) / flop_rate);
  }

  /// Of the smaller Gram matrix.
  static double gram(index_t rows, index_t cols, double rate = flop_rate) {
    return static_cast<double>(rows) * static_cast<double>(cols) * static_cast<double>(std::min(rows, cols)) /
           rate;
  }

  static double dense_eigh(index_t size) {
    const auto n = static_cast<double>(size);
    return K::on_device ? (4.5e-6 + 4.5e-13 * n * n) * n : (3.5e-8 + 3.5e-11 * n) * n * n;
  }

  /// Of `count` Ritz pairs, in a basis of `size` vectors.
  static double ritz(index_t size, index_t count) {
    const auto n = static_cast<double>(size);
    return size > largest_ritz_on_host ? dense_eigh(size)
                                       : 2.5e-11 * n * n * (n + 4 * static_cast<double>(count));
  }
};

struct lanczos_plan {
  index_t size = 0;   ///< Of the matrix.
  index_t count = 0;  ///< How many eigenpairs to find.
  double tol = 0;     ///< On each residual, relative to its value.
  index_t most_steps = 0;
  std::uint64_t seed = 0;

  index_t block_width = 16;  ///< What the products suit.
  double product_seconds = 0;
  double rounding = epsilon_of<double>;  ///< Of the products.
  /// A is Z'Z, and is applied as two products. Vectors orthogonal to the leading ones then meet only rounding
  /// errors of their own size, so values far below the first are found too.
  bool is_factored = false;
  double negligible = 0;  ///< Values below this need no accuracy.

  /// For the `tol`, `max_iterations` and `seed` of a call that works in `T`.
  template <class T>
  static lanczos_plan of(index_t size, index_t count, const auto& options) {
    return {size, count, options.tol.value_or(default_tol<T>), options.max_iterations, options.seed};
  }

  [[nodiscard]] lanczos_plan on(const table_operator& z) const {
    lanczos_plan fitted = *this;
    fitted.block_width = z.block_width;
    fitted.product_seconds = z.step_seconds;
    fitted.rounding = z.rounding;
    return fitted;
  }

  /// Narrow blocks need the fewest products in all, but many pairs would then take many steps.
  [[nodiscard]] index_t width() const {
    return std::max(count <= 8 ? block_width / 2 : block_width, round_up(count / 8, 8));
  }

  /// Enough for an ordinary spectrum to need no restart.
  [[nodiscard]] static index_t capacity(index_t count, index_t width) {
    return round_up(2 * count, width) + width * (width < count || width <= 32 ? 12 : 4);
  }

  /// The least value that is accurate to `tol`, as a share of the first, before any deflation.
  [[nodiscard]] double least_resolved() const { return std::min(4 * rounding / tol, 1e-3); }

  template <class K>
  [[nodiscard]] double step_seconds() const {
    using cost = cost_model<K>;
    const double widening = std::max(static_cast<double>(width()) / static_cast<double>(block_width), 1.0);
    return product_seconds * widening + cost::step_latency +
           2 * cost::product(size, capacity(count, width()), sizeof(double), width());
  }

  /// For variances that fall as 1 / i.
  template <class K>
  [[nodiscard]] double expected_seconds() const {
    const index_t vectors = capacity(count, width());
    return static_cast<double>(vectors) / static_cast<double>(width()) * step_seconds<K>() +
           2 * cost_model<K>::ritz(std::min(vectors, size), count);
  }

  /// The same, giving up once it has taken as long as another route would. So a bad guess costs a factor
  /// of 2.
  template <class K>
  [[nodiscard]] lanczos_plan within(double seconds) const {
    lanczos_plan limited = *this;
    const double checks = cost_model<K>::ritz(capacity(count, width()), count) / 8;
    limited.most_steps = static_cast<index_t>(
        std::min(static_cast<double>(most_steps), seconds / (step_seconds<K>() + checks)));
    return limited;
  }
};

}  // namespace paraxis::detail
