#pragma once

#include <optional>
#include <string_view>

#include "paraxis/core/error.hpp"
#include "paraxis/primitives/rotations/pair_ordering.hpp"
#include "paraxis/core/progress.hpp"

namespace paraxis {

enum class eigh_method {
  automatic,  ///< The fastest: `tridiagonal` on a CPU but for small matrices, and cuSOLVER's on a GPU.
  jacobi,     ///< Two-sided rotations, which keep the small eigenvalues of a graded positive definite matrix.
  tridiagonal,  ///< Our Householder reduction, then divide and conquer.
};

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
  eigh_method method = eigh_method::automatic;
  /// False finds the eigenvalues alone.
  bool vectors = true;

  /// For `jacobi`. The default ordering is cyclic on a CPU, and the round robin on a GPU.
  std::optional<pair_ordering> ordering{};
  int max_sweeps = 60;

  progress_callback progress{};
};

namespace detail {

inline void require_sweeps(int max_sweeps) {
  require(max_sweeps >= 1, "max_sweeps must be at least 1, not ", max_sweeps);
}

}  // namespace detail
}  // namespace paraxis
