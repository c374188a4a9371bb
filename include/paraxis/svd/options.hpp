#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "paraxis/core/error.hpp"
#include "paraxis/core/number.hpp"
#include "paraxis/core/optional_count.hpp"
#include "paraxis/core/options.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/core/serialization.hpp"
#include "paraxis/eigh/options.hpp"
#include "paraxis/primitives/rotations/pair_ordering.hpp"
#include "paraxis/svd/rank.hpp"

namespace paraxis {

/// How `svd` decomposes a matrix.
enum class svd_method {
  automatic,   ///< The fastest route that is accurate relative to the first singular value.
  jacobi,      ///< One-sided rotations, which keep the small singular values of a graded matrix.
  two_sided,   ///< Kogbetliantz's rotations.
  bidiagonal,  ///< Our Householder reduction, then divide and conquer.
  randomized,  ///< An approximation of the leading `components` values and vectors.
  lanczos,     ///< Block Lanczos, which finds only the leading `components`, to a tolerance.
};

/// The value's name, as C++ spells it.
constexpr std::string_view name_of(svd_method method) {
  switch (method) {
    case svd_method::jacobi:
      return "jacobi";
    case svd_method::two_sided:
      return "two_sided";
    case svd_method::bidiagonal:
      return "bidiagonal";
    case svd_method::randomized:
      return "randomized";
    case svd_method::lanczos:
      return "lanczos";
    default:
      return "automatic";
  }
}

/// Which singular vectors of an m x n matrix to find.
enum class svd_vectors {
  none,  ///< The values alone.
  thin,  ///< One pair for each singular value.
  full,  ///< U is m x m, and V is n x n.
};

/// The value's name, as C++ spells it.
constexpr std::string_view name_of(svd_vectors vectors) {
  constexpr std::string_view names[] = {"none", "thin", "full"};
  return names[static_cast<int>(vectors)];
}

struct svd_options {
  svd_method method =
      svd_method::automatic;                ///< Complex matrices take `automatic`, `jacobi` and `bidiagonal`.
  svd_vectors vectors = svd_vectors::thin;  ///< Which singular vectors to find.
  /// Keep this many leading values and vectors, and not all min(m, n). `randomized` and `lanczos` need it,
  /// and `full` vectors exclude it.
  optional_count components{};
  /// A singular value counts towards the rank if it exceeds this share of the first one.
  std::optional<double> rank_tolerance{};
  /// Find every value, however few are kept, so that `rank()` is known.
  bool find_rank = false;

  /// For `jacobi` and `two_sided`. The default ordering is cyclic on a CPU, and the round robin on a GPU.
  std::optional<pair_ordering> ordering{};
  int max_sweeps = 60;  ///< After this many, those two throw `not_converged`.

  /// For `lanczos`: the largest residual, relative to its value. The default is 3e-7 in float, and 3e-11 in
  /// double. For Jacobi sweeps: the largest off-diagonal entry to leave, relative to its two diagonal ones.
  /// The default is rounding.
  std::optional<double> tol{};
  index_t max_iterations = 1000;  ///< For `lanczos`: the most products with a block of vectors.
  index_t oversampling = 10;      ///< For `randomized`: spare vectors carried along.
  index_t power_steps = 4;        ///< For `randomized`: rounds of refinement.
  std::uint64_t seed = 0;         ///< For `lanczos` and `randomized`.

  progress_callback progress{};  ///< Told of each pass, and can cancel.
};

namespace detail {

constexpr bool is_by_sweeps(svd_method method) {
  return method == svd_method::jacobi || method == svd_method::two_sided;
}

/// The options that pca shares.
void visit_truncation(auto& options, auto& option, const char* advice_for_zero = "") {
  option("components", options.components, [=](index_t components) {
    require(components >= 1, "the number of components must be at least 1, not ", components,
            components == 0 ? advice_for_zero : "");
  });
  option("rank_tolerance", options.rank_tolerance, require_rank_tolerance);
  option("oversampling", options.oversampling, not_negative{"oversampling"});
  option("power_steps", options.power_steps, not_negative{"power_steps"});
  option("seed", options.seed);
  option("find_rank", options.find_rank, may_be_unsaved{});
  visit_iteration(options, option);
}

/// For the methods that find only some values.
template <class Options>
void require_count_if_truncated(const Options& options, bool has_count) {
  using methods = decltype(options.method);
  if (options.method != methods::randomized && options.method != methods::lanczos) return;
  require(has_count, "the ", name_of(options.method), " method needs a number of components");
  require(!options.find_rank, "the ", name_of(options.method), " method cannot find the rank");
}

template <>
struct option_list<svd_options> {
  static void visit(auto& options, auto&& option) {
    option("method", options.method);
    option("vectors", options.vectors);
    option("ordering", options.ordering);
    option("max_sweeps", options.max_sweeps, some_sweeps);
    visit_truncation(options, option);
  }
};

/// The checks that need no data.
template <class T>
void validate(const svd_options& options) {
  const svd_method method = options.method;
  require(!is_complex<T> || method == svd_method::automatic || method == svd_method::jacobi ||
              method == svd_method::bidiagonal,
          "the ", name_of(method),
          " method takes real matrices only; use automatic, jacobi or bidiagonal for a complex one");
  require(real_scalar<T> || (method != svd_method::randomized && method != svd_method::lanczos), "the ",
          name_of(method), " method works in float or double");
  require(!options.components || options.vectors != svd_vectors::full,
          "ask for a number of components or for full vectors, not both");
  check_each_option(options);
  require_count_if_truncated(options, options.components.has_value());
}

}  // namespace detail
}  // namespace paraxis
