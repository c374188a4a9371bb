#pragma once

#include "paraxis/backend/common/executor.hpp"
#include "paraxis/backend/common/rank_group.hpp"
#include "paraxis/backend/common/rank_rows.hpp"

namespace paraxis::detail {

/// Where one call runs: this rank's executor, the MPI ranks that share the call, and its memory budget in
/// bytes.
template <class K>
struct context {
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

/// Collective: calls `work()`, and rethrows any rank's exception on all ranks.
template <class Backend, class Work>
auto together([[maybe_unused]] const Backend& backend, Work work) {
  if constexpr (spans_ranks<Backend>) {
    return ranks_of(backend).together(work);
  } else {
    return work();
  }
}

/// The same for `work(context)`.
template <class Backend, class Work>
auto on_every_rank(const Backend& backend, Work work) {
  return together(backend, [&] {
    return work(
        context<executor_of<Backend>>{local_executor(backend), ranks_of(backend), budget_of(backend)});
  });
}

/// All-reduce (sum) of a resident matrix, in place and staged through the host.
template <class V, any_executor K>
void all_reduce_sum(const K& k, const rank_group& ranks, const matrix_ref<V>& matrix) {
  if (!ranks.is_alone()) assign(k, ranks.sum(on_host(k, matrix.read_only())), matrix);
}

/// Broadcasts rank 0's copy, since different processors may round differently.
template <class V, any_executor K>
void broadcast(const K& k, const rank_group& ranks, const matrix_ref<V>& matrix) {
  if (!ranks.is_alone()) assign(k, ranks.broadcast(on_host(k, matrix.read_only())), matrix);
}

/// Every rank's rows of a matrix, in the order of the ranks. A rank that is alone copies nothing.
template <class T>
class gathered_rows {
 public:
  template <class K>
  gathered_rows(const context<K>& where, const matrix_ref<const T>& own) : ref_(own) {
    if (where.ranks.is_alone()) return;
    const index_t cols = agreed_cols(where.ranks, own.rows > 0, own.cols);
    values_ = where.ranks.all_gather(on_host(where.k, own));
    ref_ = packed_ref(values_.data(), where.ranks.sum(own.rows), cols);
  }

  [[nodiscard]] matrix_ref<const T> ref() const { return ref_; }

 private:
  std::vector<T> values_;
  matrix_ref<const T> ref_;
};

}  // namespace paraxis::detail
