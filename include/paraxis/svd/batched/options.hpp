#pragma once

#include "paraxis/svd/options.hpp"

namespace paraxis {

struct batched_svd_options {
  svd_vectors vectors = svd_vectors::thin;  ///< Which singular vectors to find.
  int max_sweeps = 60;                      ///< After this many, a matrix's status is `not_converged`.
  progress_callback progress{};             ///< Told of each pass, and can cancel.
};

struct batched_eigh_options {
  bool vectors = true;           ///< False finds the eigenvalues alone.
  int max_sweeps = 60;           ///< After this many, a matrix's status is `not_converged`.
  progress_callback progress{};  ///< Told of each pass, and can cancel.
};

namespace detail {

template <>
struct option_list<batched_svd_options> {
  static void visit(auto& options, auto&& option) {
    option("vectors", options.vectors);
    option("max_sweeps", options.max_sweeps, some_sweeps);
  }
};

template <>
struct option_list<batched_eigh_options> : option_list<batched_svd_options> {};

}  // namespace detail

}  // namespace paraxis
