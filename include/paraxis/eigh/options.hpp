#pragma once

#include <optional>
#include <string_view>

#include "paraxis/core/error.hpp"
#include "paraxis/core/options.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/primitives/rotations/pair_ordering.hpp"

namespace paraxis {

/// How `eigh` decomposes a matrix.
enum class eigh_method {
  automatic,  ///< The fastest: `tridiagonal` on a CPU but for small matrices, and cuSOLVER's on a GPU.
  jacobi,     ///< Two-sided rotations, which keep the small eigenvalues of a graded positive definite matrix.
  tridiagonal,  ///< Our Householder reduction, then divide and conquer.
};

/// The value's name, as C++ spells it.
constexpr std::string_view name_of(eigh_method method) {
  switch (method) {
    case eigh_method::jacobi:
      return "jacobi";
    case eigh_method::tridiagonal:
      return "tridiagonal";
    default:
      return "automatic";
  }
}

struct eigh_options {
  eigh_method method = eigh_method::automatic;  ///< How to decompose the matrix.
  /// False finds the eigenvalues alone.
  bool vectors = true;

  /// For `jacobi`. The default ordering is cyclic on a CPU, and the round robin on a GPU.
  std::optional<pair_ordering> ordering{};
  int max_sweeps = 60;  ///< After this many, `jacobi` throws `not_converged`.

  progress_callback progress{};  ///< Told of each pass, and can cancel.
};

namespace detail {

inline constexpr at_least some_sweeps{1, "max_sweeps"};

template <>
struct option_list<eigh_options> {
  static void visit(auto& options, auto&& option) {
    option("method", options.method);
    option("vectors", options.vectors);
    option("ordering", options.ordering);
    option("max_sweeps", options.max_sweeps, some_sweeps);
  }
};

}  // namespace detail
}  // namespace paraxis
