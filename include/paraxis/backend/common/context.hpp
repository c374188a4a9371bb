#pragma once

#include <vector>

#include "paraxis/data/eigen.hpp"
#include "paraxis/backend/common/executor.hpp"
#include "paraxis/backend/common/rank_group.hpp"

namespace paraxis::detail {

/// Where one call runs.
template <class K>
struct site {
  K k;
  rank_group ranks{};
  index_t memory_budget = 0;
};

template <class Backend>
rank_group ranks_of(const Backend& backend) {
  if constexpr (spans_ranks<Backend>) {
    return backend_traits<Backend>::ranks(backend);
  } else {
    return {};
  }
}

template <class Backend>
index_t budget_of(const Backend& backend) {
  if constexpr (spans_ranks<Backend>) {
    return budget_of(backend.local());
  } else if constexpr (requires { backend.memory_budget; }) {
    require(backend.memory_budget >= 0, "a memory budget cannot be negative, and is ", backend.memory_budget);
    return backend.memory_budget;
  } else {
    return 0;
  }
}

/// Calls `work(site)`, and raises any rank's exception on all.
template <class Backend, class Work>
auto on_every_rank(const Backend& backend, Work work) {
  const rank_group ranks = ranks_of(backend);
  return ranks.together([&] {
    return work(site<kernels_of<Backend>>{local_kernels(backend), ranks, budget_of(backend)});
  });
}

/// Room for a call's result. A shortage on one rank is raised on all.
template <class Matrix, class Backend>
Matrix result_matrix(const Backend& backend, index_t rows, index_t cols) {
  return ranks_of(backend).together([&] { return eigen_matrix<Matrix>(rows, cols); });
}

/// Replaces a resident matrix by its sum over the ranks.
template <class V, memory_kernels K>
void sum_over_ranks(const K& k, const rank_group& ranks, const matrix_ref<V>& matrix) {
  if (!ranks.is_alone()) assign(k, ranks.sum(on_host(k, matrix.read_only())), matrix);
}

/// Replaces it by rank 0's, where unlike processors might have rounded it differently.
template <class V, memory_kernels K>
void take_from_first_rank(const K& k, const rank_group& ranks, const matrix_ref<V>& matrix) {
  if (!ranks.is_alone()) assign(k, ranks.first(on_host(k, matrix.read_only())), matrix);
}

}  // namespace paraxis::detail
