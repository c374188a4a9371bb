#pragma once

#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/core/error.hpp"

namespace paraxis::detail::cpu {

enum class secular_problem {
  eigenvalues,      ///< Of diag(poles) + z z'.
  singular_values,  ///< Of diag(poles) with z for its first row. The first pole is 0, and all count squared.
};

/// The poles are strictly ascending, and z has no zero.
///
/// Each root is stored as an offset from its nearer pole, so that its distance from every pole is accurate.
/// Vectors come from the z for which these roots are exact (Gu and Eisenstat), which keeps them orthogonal.
template <class R>
class secular_equation {
 public:
  secular_equation(const executor& cpu, secular_problem problem, std::vector<R> poles, std::vector<R> z)
      : is_squared_(problem == secular_problem::singular_values),
        size_(std::ssize(poles)),
        poles_(std::move(poles)),
        z_(std::move(z)),
        roots_(size_) {
    const auto for_each_index = [&](auto body) {
      cpu.for_rows(size_, 8 * size_, [&](index_t first, index_t count) {
        for (index_t i = first; i < first + count; ++i) body(i);
      });
    };
    for_each_index([&](index_t j) { roots_[j] = find_root(j); });
    for_each_index([&](index_t i) {
      R squares = -distance(i, roots_[i]);
      for (index_t j = 0; j < size_; ++j)
        squares *= j == i ? 1 : distance(i, roots_[j]) / gap(poles_[i], poles_[j]);
      z_[i] = std::copysign(std::sqrt(squares), z_[i]);
    });
  }

  [[nodiscard]] R value(index_t j) const {
    const auto [origin, step] = roots_[j];
    return is_squared_ ? std::sqrt(origin * origin + step) : origin + step;
  }

  /// Entry i goes to out[places[i]]. Only singular values have left vectors.
  void write_vector(index_t j, bool is_left, const std::vector<index_t>& places, R* out) const {
    R squares = 0;
    for (index_t i = 0; i < size_; ++i) {
      R& entry = out[places[i]] = z_[i] / distance(i, roots_[j]);
      if (is_left) entry = i == 0 ? -1 : poles_[i] * entry;
      squares += entry * entry;
    }
    const R factor = 1 / std::sqrt(squares);
    for (index_t i = 0; i < size_; ++i) out[i] *= factor;
  }

 private:
  struct root {
    R origin;
    R step;
  };

  /// Some of the terms of 1 + sum of z^2 / (pole - x), and their slope.
  struct terms {
    R sum = 0;
    R slope = 0;
  };

  [[nodiscard]] R gap(R a, R b) const { return (a - b) * (is_squared_ ? a + b : 1); }
  [[nodiscard]] R distance(index_t pole, root x) const { return gap(poles_[pole], x.origin) - x.step; }

  [[nodiscard]] terms terms_of(index_t first, index_t last, root x) const {
    terms result;
    for (index_t i = first; i < last; ++i) {
      const R ratio = z_[i] / distance(i, x);
      result.sum += z_[i] * ratio;
      result.slope += ratio * ratio;
    }
    return result;
  }

  /// The step to the root of a rational interpolant that has one pole for all the terms on each side.
  [[nodiscard]] R modelled_step(index_t j, root x, R value, terms below, terms above) const {
    const R near = distance(j, x);
    if (j + 1 == size_) return near + near * near * below.slope / (value - near * below.slope);
    const R far = distance(j + 1, x);
    const R a = value - near * below.slope - far * above.slope;
    const R b = (near + far) * value - near * far * (below.slope + above.slope);
    const R c = near * far * value;
    const R radical = std::sqrt(std::abs(b * b - 4 * a * c));
    return b > 0 ? 2 * c / (b + radical) : (b - radical) / (2 * a);
  }

  /// The one between poles j and j + 1, or beyond the last.
  [[nodiscard]] root find_root(index_t j) const {
    constexpr R epsilon = std::numeric_limits<R>::epsilon();
    const bool is_last = j + 1 == size_;
    R low = 0;
    R high = is_last ? 2 * std::inner_product(z_.begin(), z_.end(), z_.begin(), R{0})
                     : gap(poles_[j + 1], poles_[j]);
    root x{poles_[j], high / 2};
    for (int round = 0; round < 400; ++round) {
      const terms below = terms_of(0, j + 1, x);
      const terms above = terms_of(j + 1, size_, x);
      const R value = 1 + below.sum + above.sum;
      if (std::abs(value) <= epsilon * (1 - below.sum + above.sum)) return x;
      if (round == 0 && value < 0 && !is_last) {
        x = {poles_[j + 1], -x.step};
        high = 0;
      }
      (value < 0 ? low : high) = x.step;
      if (high - low <= 2 * epsilon * std::abs(x.step)) return x;

      const R next = x.step + modelled_step(j, x, value, below, above);
      if (next == x.step) return x;
      // Falls back to bisection if the interpolation leaves the bracket, or converges slowly.
      x.step = next > low && next < high && (round < 16 || round % 2 == 0) ? next : (low + high) / 2;
    }
    throw not_converged("the secular equation did not converge");
  }

  bool is_squared_;
  index_t size_;
  std::vector<R> poles_;
  std::vector<R> z_;
  std::vector<root> roots_;
};

}  // namespace paraxis::detail::cpu
