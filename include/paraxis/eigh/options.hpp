#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "paraxis/core/error.hpp"
#include "paraxis/core/optional_count.hpp"
#include "paraxis/core/options.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/core/triangle.hpp"
#include "paraxis/primitives/rotations/pair_ordering.hpp"

namespace paraxis {

/// How `eigh` decomposes a matrix.
enum class eigh_method {
  automatic,  ///< The fastest: mostly `tridiagonal`, or with `components`, `lanczos` where that is quicker.
  jacobi,     ///< Two-sided rotations, which keep the small eigenvalues of a graded positive definite matrix.
  tridiagonal,  ///< Our Householder reduction, then divide and conquer.
  lanczos,      ///< Block Lanczos, which finds only the leading `components`.
};

/// The value's name, as C++ spells it.
constexpr std::string_view name_of(eigh_method method) {
  switch (method) {
    case eigh_method::jacobi:
      return "jacobi";
    case eigh_method::tridiagonal:
      return "tridiagonal";
    case eigh_method::lanczos:
      return "lanczos";
    default:
      return "automatic";
  }
}

struct eigh_options {
  eigh_method method = eigh_method::automatic;  ///< How to decompose the matrix.
  /// False finds the eigenvalues alone.
  bool vectors = true;
  optional_count components{};  ///< Keep only this many of the largest eigenvalues, and their vectors.
  paraxis::triangle triangle = triangle::both;  ///< Which entries of a dense matrix to read.

  /// For `jacobi`. The default ordering is cyclic on a CPU, and the round robin on a GPU.
  std::optional<pair_ordering> ordering{};
  int max_sweeps = 60;  ///< After this many, `jacobi` throws `not_converged`.

  /// For `lanczos`: the largest residual, relative to its value. The default is 3e-7 in float, and 3e-11 in
  /// double. For Jacobi sweeps: the largest off-diagonal entry to leave, relative to its two diagonal ones.
  /// The default is rounding.
  std::optional<double> tol{};
  index_t max_iterations = 1000;  ///< For `lanczos`: the most products with a block of vectors.
  std::uint64_t seed = 0;         ///< For `lanczos`.

  progress_callback progress{};  ///< Told of each pass, and can cancel.
};

namespace detail {

inline constexpr at_least some_sweeps{1, "max_sweeps"};

inline void require_tol(double tol) {
  require(tol > 0 && tol < 1, "tol must be above 0 and below 1, not ", tol);
}

/// The options of Lanczos that svd and pca share.
void visit_iteration(auto& options, auto& option) {
  option("tol", options.tol, may_be_unsaved{}, require_tol);
  option("max_iterations", options.max_iterations, may_be_unsaved{}, at_least{1, "max_iterations"});
}

void require_components(index_t rows, index_t cols, const auto& options) {
  require(options.components.value_or(0) <= std::min(rows, cols), options.components.value_or(0),
          " components were asked for, but a ", rows, " x ", cols, " matrix has ", std::min(rows, cols));
}

template <>
struct option_list<eigh_options> {
  static void visit(auto& options, auto&& option) {
    option("method", options.method);
    option("vectors", options.vectors);
    option("ordering", options.ordering);
    option("max_sweeps", options.max_sweeps, some_sweeps);
    option("components", options.components, may_be_unsaved{}, at_least{1, "the number of components"});
    option("triangle", options.triangle, may_be_unsaved{});
    visit_iteration(options, option);
    option("seed", options.seed, may_be_unsaved{});
  }
};

/// The checks that need no data.
template <class T>
void validate(const eigh_options& options) {
  check_each_option(options);
  if (options.method != eigh_method::lanczos) return;
  require(real_scalar<T>, "the lanczos method works in float or double");
  require(options.components.has_value(), "the lanczos method needs a number of components");
}

}  // namespace detail
}  // namespace paraxis
