#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/core/buffer.hpp"
#include "paraxis/svd/batched/item.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/svd/batched/cpu/lane_jacobi.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

namespace paraxis::detail::cpu {

/// Takes as many matrices at a time as a vector has lanes.
template <class T>
void solve_batch(const executor& cpu, const batch_job<T>& job, const stage& stage) {
  using S = plain_of<T>;
  using R = real_of<T>;
  constexpr index_t most_lanes = panels<R>::width;
  constexpr index_t parts = is_complex<T> ? 2 : 1;
  const index_t lanes = with_simd(cpu.simd, [](auto isa) { return lanes_of<R>(isa); });
  const index_t size = round_up(job.workspace_size(), most_lanes);
  const partition pieces{job.count, lanes * ceil_div(index_t{1} << 12, size)};
  const buffer<S> scratch = host_buffer<S>(cpu.workers_for(pieces.count()), 2 * lanes * size);

  cpu.for_each(pieces.count(), stage, [&](index_t piece, int worker) {
    S* workspaces = &scratch.ref()(worker, 0);
    std::fill_n(workspaces, lanes * size, S{});
    std::vector<int> order(job.cols());
    const partition groups{pieces.size(piece), lanes};
    for (index_t group = 0; group < groups.count(); ++group) {
      std::optional<batch_item<T>> items[most_lanes];
      for (index_t lane = 0; lane < groups.size(group); ++lane) {
        const index_t index = pieces.first(piece) + groups.first(group) + lane;
        items[lane].emplace(job, index, workspaces + lane * size, order.data()).start(serial_team{});
      }
      bool converged[most_lanes];
      with_simd(cpu.simd, [&](auto isa) {
        sweep_lanes(isa, job, reinterpret_cast<R*>(workspaces), parts * size,
                    reinterpret_cast<R*>(workspaces + lanes * size), converged);
      });
      for (index_t lane = 0; lane < groups.size(group); ++lane)
        items[lane]->finish(serial_team{}, converged[lane]);
    }
  });
}

}  // namespace paraxis::detail::cpu
