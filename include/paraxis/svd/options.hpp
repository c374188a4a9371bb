#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "paraxis/eigh/options.hpp"
#include "paraxis/svd/rank.hpp"
#include "paraxis/core/error.hpp"
#include "paraxis/core/number.hpp"
#include "paraxis/core/optional_count.hpp"
#include "paraxis/primitives/rotations/pair_ordering.hpp"
#include "paraxis/core/serialization.hpp"
#include "paraxis/core/progress.hpp"

namespace paraxis {

enum class svd_method {
  automatic,   ///< The fastest route that is accurate relative to the first singular value.
  jacobi,      ///< One-sided rotations, which keep the small singular values of a graded matrix.
  two_sided,   ///< Kogbetliantz's rotations.
  bidiagonal,  ///< Our Householder reduction, then divide and conquer or implicit QR.
  randomized,  ///< An approximation of the leading `components` values and vectors.
};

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
    default:
      return "automatic";
  }
}

/// Which singular vectors of an m x n matrix to find.
enum class svd_vectors {
  none,
  thin,  ///< One pair for each singular value.
  full,  ///< U is m x m, and V is n x n.
};

constexpr std::string_view name_of(svd_vectors vectors) {
  constexpr std::string_view names[] = {"none", "thin", "full"};
  return names[static_cast<int>(vectors)];
}

struct svd_options {
  svd_method method = svd_method::automatic;
  svd_vectors vectors = svd_vectors::thin;
  /// Keep this many leading values and vectors, and not all min(m, n).
  optional_count components{};
  /// A singular value counts towards the rank if it exceeds this share of the first one.
  std::optional<double> rank_tolerance{};

  /// For `jacobi` and `two_sided`. The default ordering is cyclic on a CPU, and the round robin on a GPU.
  std::optional<pair_ordering> ordering{};
  int max_sweeps = 60;

  /// For `randomized`: spare vectors carried along, rounds of refinement, and the seed.
  index_t oversampling = 10;
  index_t power_steps = 4;
  std::uint64_t seed = 0;

  progress_callback progress{};
};

namespace detail {

/// The checks on the options that pca shares.
template <class Options>
void require_truncation(const Options& options, bool is_randomized, const char* advice_for_zero = "") {
  const index_t components = options.components.value_or(1);
  require(components >= 1, "the number of components must be at least 1, not ", components,
          components == 0 ? advice_for_zero : "");
  require_rank_tolerance(options.rank_tolerance);
  require(!is_randomized || options.components.has_value(),
          "the randomized method needs a number of components");
  require(options.oversampling >= 0, "oversampling cannot be negative");
  require(options.power_steps >= 0, "power_steps cannot be negative");
}

/// The checks that need no data.
template <class T>
void validate(const svd_options& options) {
  const svd_method method = options.method;
  require(!is_complex<T> || method == svd_method::automatic || method == svd_method::jacobi, "the ",
          name_of(method), " method takes real matrices only; use automatic or jacobi for a complex one");
  require(real_scalar<T> || method != svd_method::randomized,
          "the randomized method works in float or double");
  require(!options.components || options.vectors != svd_vectors::full,
          "ask for a number of components or for full vectors, not both");
  require_sweeps(options.max_sweeps);
  require_truncation(options, method == svd_method::randomized);
}

/// What the ranks of a distributed call must agree on.
inline parcel deciding_values(const svd_options& options) {
  return packed(options.method, options.vectors, options.components.value_or(0),
                options.rank_tolerance.value_or(-1), options.oversampling);
}

}  // namespace detail
}  // namespace paraxis
