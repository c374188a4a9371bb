#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <type_traits>

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/svd/batched/cuda/tiny.cuh"
#include "paraxis/svd/batched/item.hpp"
#include "paraxis/svd/batched/kernels.hpp"

// A team takes each matrix of a batch, with a thread for each pair of columns.
namespace paraxis::detail::cuda {

inline constexpr int batch_threads = 128;
inline constexpr int spilling_threads = 512;

/// Part of a warp, or a whole thread block for a larger matrix.
template <class T>
int team_width(const batch_job<T>& job) {
  const index_t pairs = (job.cols() + 1) / 2;
  if (pairs > warp_size) return batch_threads;
  return static_cast<int>(std::bit_ceil<std::size_t>(pairs));
}

/// Where the parts of one team's memory lie, in bytes.
struct team_layout {
  template <class T>
  explicit team_layout(const batch_job<T>& job)
      : width(team_width(job)),
        rotations(job.workspace_size() * sizeof(plain_of<T>)),
        order(rotations +
              (job.is_hermitian ? (job.cols() + 1) / 2 * sizeof(planned_rotation<plain_of<T>>) : 0)),
        // An odd number of entries, so that the teams of a warp start in different banks.
        bytes((ceil_div(order + job.cols() * sizeof(int), sizeof(plain_of<T>)) | 1) * sizeof(plain_of<T>)) {}

  int width;
  index_t rotations;
  index_t order;
  index_t bytes;
};

/// For __launch_bounds__: where shared memory limits occupancy anyway, the compiler may use more registers.
template <class Team, bool Spills>
inline constexpr int least_blocks = Spills ? 1 : (std::is_same_v<Team, block_team> ? 4 : 7);

/// Matrices too large for shared memory are worked on in `spill`, by a warp for each pair so that loads
/// coalesce.
template <class T, class Team, bool Spills>
__global__ void __launch_bounds__(Spills ? spilling_threads : batch_threads, least_blocks<Team, Spills>)
    batch_kernel(const __grid_constant__ batch_job<T> job, team_layout layout, char* spill) {
  using S = plain_of<T>;
  extern __shared__ __align__(16) char batch_memory[];
  const Team team = [&] {
    if constexpr (std::is_same_v<Team, warp_team>) {
      return warp_team(layout.width);
    } else {
      return block_team{};
    }
  }();
  const std::conditional_t<Spills, warp_team, serial_team> subteam{};
  const index_t teams = blockDim.x / layout.width;
  const index_t own = threadIdx.x / layout.width;
  char* memory =
      Spills ? spill + (blockIdx.x * teams + own) * layout.bytes : batch_memory + own * layout.bytes;
  const auto threshold = job.threshold();

  for (index_t index = blockIdx.x * teams + own; index < job.count; index += gridDim.x * teams) {
    batch_item<T> item(job, index, reinterpret_cast<S*>(memory),
                       reinterpret_cast<int*>(memory + layout.order));
    item.start(team);
    bool rotated = true;
    for (int sweep = 0; rotated && sweep < job.limits.most_sweeps; ++sweep) {
      rotated = job.is_hermitian
                    ? sweep_both_sides(team, two_sided_problem<S>{item.b(), {}, item.v()},
                                       {pair_ordering::round_robin, job.cols()}, threshold,
                                       reinterpret_cast<planned_rotation<S>*>(memory + layout.rotations))
                    : sweep_one_side(team, subteam, item.b(), item.v(), threshold);
    }
    item.normalize(team);
    item.finish(team, !rotated);
    team.sync();
  }
}

/// Returns false if a matrix does not fit.
template <class Team, class T>
bool solve_in_shared_memory(const session& gpu, const batch_job<T>& job, const team_layout& layout) {
  const auto kernel = batch_kernel<T, Team, false>;
  const index_t shared_limit = reserve_shared_memory(gpu, kernel);
  if (layout.bytes > shared_limit) return false;

  // Blocks of a quarter of the shared memory waste less of it than one large block would.
  const index_t teams = std::bit_floor<std::size_t>(
      std::clamp<index_t>(shared_limit / 4 / layout.bytes, 1, batch_threads / layout.width));
  launch(gpu, kernel,
         {std::min(ceil_div(job.count, teams), index_t{1} << 30), static_cast<int>(teams) * layout.width,
          static_cast<std::size_t>(teams * layout.bytes)},
         job, layout, static_cast<char*>(nullptr));
  return true;
}

template <class T>
void solve_in_global_memory(const session& gpu, const batch_job<T>& job, team_layout layout) {
  layout.width = spilling_threads;
  const auto affordable = static_cast<index_t>(gpu.limits().memory_bytes / 64) / layout.bytes + 1;
  // Few enough at a time to stay in the cache.
  const index_t teams = std::min<index_t>({job.count, affordable, gpu.limits().multiprocessors});
  const buffer<char> spill = gpu.allocate<char>(teams, layout.bytes);
  launch(gpu, batch_kernel<T, block_team, true>, {teams, layout.width}, job, layout, spill.data());
}

template <class T>
void solve_batch(const executor& k, const batch_job<T>& job, const stage& stage) {
  const session& gpu = k.gpu();
  stage.report(0.0);
  const team_layout layout(job);
  const bool is_done = solve_in_registers(gpu, job) ||
                       (layout.width > warp_size ? solve_in_shared_memory<block_team>(gpu, job, layout)
                                                 : solve_in_shared_memory<warp_team>(gpu, job, layout));
  if (!is_done) solve_in_global_memory(gpu, job, layout);
  gpu.finish();
  stage.report(1.0);
}

}  // namespace paraxis::detail::cuda
