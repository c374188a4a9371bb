#pragma once

#include <optional>

#include "paraxis/svd/options.hpp"

namespace paraxis {

struct batched_svd_options {
  svd_vectors vectors = svd_vectors::thin;  ///< Which singular vectors to find.
  int max_sweeps = 60;  ///< After this many Jacobi sweeps, a matrix's status is `not_converged`.
  std::optional<double>
      tol{};  ///< The largest cosine that those leave between columns. The default is rounding.
  progress_callback progress{};  ///< Told of each pass, and can cancel.
};

struct batched_eigh_options {
  bool vectors = true;                          ///< False finds the eigenvalues alone.
  paraxis::triangle triangle = triangle::both;  ///< Which entries of each matrix to read.
  int max_sweeps = 60;  ///< After this many Jacobi sweeps, a matrix's status is `not_converged`.
  /// The largest off-diagonal entry that those leave, relative to its two diagonal ones. The default is
  /// rounding.
  std::optional<double> tol{};
  progress_callback progress{};  ///< Told of each pass, and can cancel.
};

namespace detail {

template <>
struct option_list<batched_svd_options> {
  static void visit(auto& options, auto&& option) {
    option("vectors", options.vectors);
    option("max_sweeps", options.max_sweeps, some_sweeps);
    option("tol", options.tol, may_be_unsaved{}, require_tol);
  }
};

template <>
struct option_list<batched_eigh_options> {
  static void visit(auto& options, auto&& option) {
    option_list<batched_svd_options>::visit(options, option);
    option("triangle", options.triangle, may_be_unsaved{});
  }
};

}  // namespace detail

}  // namespace paraxis
