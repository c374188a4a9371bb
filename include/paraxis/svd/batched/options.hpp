#pragma once

#include "paraxis/svd/options.hpp"

namespace paraxis {

struct batched_svd_options {
  svd_vectors vectors = svd_vectors::thin;
  int max_sweeps = 60;
  progress_callback progress{};
};

struct batched_eigh_options {
  bool vectors = true;
  int max_sweeps = 60;
  progress_callback progress{};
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
