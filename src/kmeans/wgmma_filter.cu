// The kernel of Hopper's filter. One thread feeds a ring of shared memory by bulk copies, and two warpgroups
// multiply what arrives. While one of them takes its minima, the other has the tensor cores.

#include "paraxis/kmeans/cuda/wgmma_filter.cuh"

#include <algorithm>

#include "paraxis/kmeans/cuda/running_minimum.cuh"

namespace paraxis::detail::cuda {
namespace {

constexpr int filter_threads = 3 * warpgroup_threads;
constexpr int row_step_bytes = wgmma_rows * step_cols * sizeof(__half);
constexpr int centroid_step_bytes = wgmma_centroids * step_cols * sizeof(__half);
constexpr int barrier_bytes = 256;
constexpr int most_slab_steps = 4;

/// Shared memory holds the barriers, then the ring's slots, and then two panels of rows if they are kept. A
/// slot holds a slab (a few steps) of centroids, and of rows unless those are kept.
struct ring_layout {
  int slab_steps;
  int slots;
  int slot_bytes;
  bool keeps_rows;
  bool takes_turns;
};

ring_layout plan_ring(const wgmma_job& job, std::size_t shared_bytes) {
  constexpr int most_slots = barrier_bytes / 16;
  const auto slabs = static_cast<int>(ceil_div(job.steps, most_slab_steps));
  const auto slab_steps = static_cast<int>(ceil_div(job.steps, slabs));
  const auto with = [&](bool keeps_rows) {
    const int slot_bytes = slab_steps * (centroid_step_bytes + (keeps_rows ? 0 : row_step_bytes));
    const index_t room = static_cast<index_t>(shared_bytes) - barrier_bytes -
                         (keeps_rows ? index_t{2} * job.steps * row_step_bytes : 0);
    const auto slots = static_cast<int>(std::clamp<index_t>(room / slot_bytes, 0, most_slots));
    return ring_layout{slab_steps, slots, slot_bytes, keeps_rows, slots > slabs};
  };
  // The ring must not run two panels of rows ahead, or it would overwrite one that is in use.
  const ring_layout kept = with(true);
  return kept.slots >= 4 && kept.slots <= slabs * job.centroid_panels() ? kept : with(false);
}

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

/// One side's place in the ring.
class ring_cursor {
 public:
  __device__ ring_cursor(const ring_layout& layout, int steps)
      : layout_(layout), base_(shared_address(shared_memory<char>())), panel_bytes_(steps * row_step_bytes) {}

  [[nodiscard]] __device__ mbarrier full() const { return {base_ + 16 * slot_}; }
  [[nodiscard]] __device__ mbarrier empty() const { return {base_ + 16 * slot_ + 8}; }
  [[nodiscard]] __device__ std::uint32_t lap() const { return lap_; }

  [[nodiscard]] __device__ std::uint32_t centroids() const { return start_of(slot_); }
  /// `step` is the slab's first.
  [[nodiscard]] __device__ std::uint32_t rows(int step) const {
    if (!layout_.keeps_rows) return centroids() + layout_.slab_steps * centroid_step_bytes;
    return start_of(layout_.slots) + row_buffer_ * panel_bytes_ + step * row_step_bytes;
  }

  __device__ void next_slab() {
    if (++slot_ == layout_.slots) slot_ = 0, lap_ ^= 1U;
  }
  __device__ void next_rows() { row_buffer_ ^= 1U; }

 private:
  [[nodiscard]] __device__ std::uint32_t start_of(int slot) const {
    return base_ + barrier_bytes + slot * layout_.slot_bytes;
  }

  const ring_layout& layout_;
  std::uint32_t base_;
  std::uint32_t panel_bytes_;
  int slot_ = 0;
  std::uint32_t lap_ = 0;
  std::uint32_t row_buffer_ = 0;
};

__device__ void produce(const wgmma_job& job, const ring_layout& layout) {
  const auto* rows = reinterpret_cast<const char*>(job.rows);
  const auto* centroids = reinterpret_cast<const char*>(job.centroids);
  ring_cursor ring(layout, job.steps);
  for (index_t own = blockIdx.x; own * wgmma_rows < job.row_count; own += gridDim.x, ring.next_rows()) {
    for (index_t panel = 0; panel < job.centroid_panels(); ++panel) {
      for (int step = 0; step < job.steps; step += layout.slab_steps, ring.next_slab()) {
        const int steps = min(layout.slab_steps, job.steps - step);
        const int row_bytes = layout.keeps_rows && panel > 0 ? 0 : steps * row_step_bytes;
        ring.empty().wait(ring.lap() ^ 1U);
        ring.full().arrive_and_expect(steps * centroid_step_bytes + row_bytes);
        bulk_copy(ring.centroids(), centroids + (panel * job.steps + step) * centroid_step_bytes,
                  steps * centroid_step_bytes, ring.full());
        if (row_bytes > 0)
          bulk_copy(ring.rows(step), rows + (own * job.steps + step) * row_step_bytes, row_bytes,
                    ring.full());
      }
    }
  }
}

/// Makes the two warpgroups issue their products alternately, so that their epilogues never coincide.
struct turns {
  int own;
  bool are_taken;

  __device__ void await() const {
    if (are_taken) asm volatile("bar.sync %0, 256;" ::"r"(1 + own) : "memory");
  }
  __device__ void pass() const {
    if (are_taken) asm volatile("bar.arrive %0, 256;" ::"r"(2 - own) : "memory");
  }
};

/// Issues the products of one slab.
template <bool IsLast, int Steps = most_slab_steps>
__device__ __forceinline__ void issue(wgmma_accumulator& scores, std::uint32_t rows, std::uint32_t centroids,
                                      int steps, bool is_first) {
  // Only products in a straight line of code run back to back.
  if constexpr (Steps > 1) {
    if (steps < Steps) return issue<IsLast, Steps - 1>(scores, rows, centroids, steps, is_first);
  }
  scores.begin();
#pragma unroll
  for (int i = 0; i < Steps; ++i) {
    const std::uint64_t a = wgmma_operand(rows + i * row_step_bytes, wgmma_rows);
    const std::uint64_t b = wgmma_operand(centroids + i * centroid_step_bytes, wgmma_centroids);
    if (IsLast && i == Steps - 1) {
      scores.add_bf16(a, b);
    } else {
      scores.add_f16(a, b, i > 0 || !is_first);
    }
  }
  scores.commit();
}

/// The scores of this warpgroup's 64 rows against the next panel of centroids.
__device__ __forceinline__ void multiply(wgmma_accumulator& scores, ring_cursor& ring, int steps,
                                         int slab_steps, const turns& turn) {
  const std::uint32_t own_rows = turn.own * wgmma_rows / 2 * sizeof(uint4);
  const auto release = [](mbarrier slot) {
    if (lane_index() == 0) slot.arrive();
  };

  ring.full().wait(ring.lap());
  turn.await();
  mbarrier earlier{};
  int step = 0;
  for (; step + slab_steps < steps; step += slab_steps) {
    issue<false>(scores, ring.rows(step) + own_rows, ring.centroids(), slab_steps, step == 0);
    scores.await_earlier();
    if (step > 0) release(earlier);
    earlier = ring.empty();
    ring.next_slab();
    ring.full().wait(ring.lap());
  }
  issue<true>(scores, ring.rows(step) + own_rows, ring.centroids(), steps - step, step == 0);
  turn.pass();
  scores.await_earlier();
  if (step > 0) release(earlier);
  scores.await_all();
  release(ring.empty());
  ring.next_slab();
}

__device__ __forceinline__ void consume(const wgmma_job& job, const ring_layout& layout, int warp) {
  const turns turn{warp / 4, layout.takes_turns};
  if (turn.own == 1) turn.pass();
  ring_cursor ring(layout, job.steps);
  const centroid_extremes extremes = job.tally->extremes;
  wgmma_accumulator scores{};
  for (index_t own = blockIdx.x; own * wgmma_rows < job.row_count; own += gridDim.x, ring.next_rows()) {
    const index_t row = own * wgmma_rows + warp * 16 + lane_index() / 4;
    const row_bounds bounds[] = {job.bounds[row], job.bounds[row + 8]};
    running_minimum upper(job.centroid_panels());
    running_minimum lower(job.centroid_panels());
    for (int panel = 0; panel < job.centroid_panels(); ++panel) {
      multiply(scores, ring, job.steps, layout.slab_steps, turn);
      upper.add(scores, 0, panel);
      lower.add(scores, 1, panel);
    }
    upper.conclude(job, row, bounds[0], extremes);
    lower.conclude(job, row + 8, bounds[1], extremes);
  }
  if (turn.own == 0) turn.await();
}

__global__ void __launch_bounds__(filter_threads, 1)
    wgmma_filter_kernel(const __grid_constant__ wgmma_job job, const __grid_constant__ ring_layout layout) {
  constexpr int consumer_warps = 2 * warpgroup_threads / warp_size;
  if (threadIdx.x == 0) {
    for (ring_cursor ring(layout, job.steps); ring.lap() == 0; ring.next_slab()) {
      ring.full().init(1);
      ring.empty().init(consumer_warps);
    }
  }
  __syncthreads();
  const int warp = warp_index();
  if (warp >= consumer_warps) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    if (threadIdx.x == consumer_warps * warp_size) produce(job, layout);
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
    consume(job, layout, warp);
  }
}

#else

__global__ void __launch_bounds__(1)
    wgmma_filter_kernel(const __grid_constant__ wgmma_job, const __grid_constant__ ring_layout) {}

#endif

}  // namespace

bool has_wgmma_filter() {
  return is_compiled_for_hopper(wgmma_filter_kernel);
}

void run_wgmma_filter(const session& gpu, const wgmma_job& job) {
  launch_shape shape{0, filter_threads, gpu.limits().shared_bytes};
  shape.blocks =
      std::min(ceil_div(job.row_count, wgmma_rows), blocks_at_once(gpu, wgmma_filter_kernel, shape));
  launch(gpu, wgmma_filter_kernel, shape, job, plan_ring(job, shape.shared_bytes));
}

}  // namespace paraxis::detail::cuda
