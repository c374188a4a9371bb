#pragma once

#include <vector>

#include "paraxis/core/sparse_ref.hpp"

namespace paraxis::detail::cpu {

/// Cuts a sparse matrix's lines into runs of about equal work. Returns where each starts, and the last ends.
template <class T>
std::vector<index_t> segment_lines(const sparse_ref<T>& x, index_t segments) {
  const auto work_before = [&](index_t line) { return x.offsets[line] - x.skipped + 2 * line; };
  const index_t each = ceil_div(work_before(x.lines()), segments);
  std::vector<index_t> starts(segments + 1);
  for (index_t i = 1; i <= segments; ++i)
    starts[i] =
        first_not(starts[i - 1], x.lines(), [&](index_t line) { return work_before(line) < i * each; });
  return starts;
}

}  // namespace paraxis::detail::cpu
