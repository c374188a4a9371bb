#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/data/sparse_buffer.hpp"
#include "paraxis/primitives/sparse/cpu/line_segments.hpp"

namespace paraxis::detail::cpu {

/// A counting sort, in which each thread counts and then places a run of lines.
template <class T>
void transpose_lines(const executor& cpu, const sparse_ref<T>& x, const sparse_output<T>& out) {
  const index_t length = x.line_length();
  const index_t segments = cpu.workers_for(x.stored() / std::max<index_t>(4 * length, 1 << 16));
  const std::vector<index_t> starts = segment_lines(x, segments);
  const buffer<index_t> counters = host_buffer<index_t>(segments, length);
  const matrix_ref<index_t> places = counters.ref();

  cpu.for_each(segments, {}, [&](index_t segment, int /*worker*/) {
    index_t* const counts = places.data + segment * length;
    std::fill_n(counts, length, 0);
    x.indices.visit([&](const auto* indices) {
      std::for_each(indices + x.offsets[starts[segment]], indices + x.offsets[starts[segment + 1]],
                    [=](index_t index) { ++counts[index]; });
    });
  });
  index_t placed = 0;
  for (index_t index = 0; index < length; ++index) {
    out.offsets.set(index, placed);
    for (index_t segment = 0; segment < segments; ++segment)
      placed += std::exchange(places(segment, index), placed);
  }
  out.offsets.set(length, placed);

  cpu.for_each(segments, {}, [&, x, out](index_t segment, int /*worker*/) {
    index_t* const next = places.data + segment * length;
    for (index_t line = starts[segment]; line < starts[segment + 1]; ++line) {
      for (index_t i = x.offsets[line], end = x.offsets[line + 1]; i < end; ++i) {
        const index_t to = next[x.indices[i]]++;
        out.indices.set(to, line);
        out.values[to] = x.values[i];
      }
    }
  });
}

}  // namespace paraxis::detail::cpu
