#pragma once

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/primitives/condensed/cuda/chip_plan.hpp"

// One block's share of a matrix that is being reduced on the chip.
namespace paraxis::detail::cuda {

/// The entries of a row that one thread loads at once.
template <class S>
struct alignas(pack_bytes) entry_pack {
  static constexpr int size = pack_bytes / sizeof(S);

  S at[size];
};

/// Every block has all of these, with an entry for each row.
template <class S>
struct row_vectors {
  S* v;  ///< The update that is still owed is v and w, times the other side's w' and v'.
  S* w;
  S* x;  ///< The next reflector, before it is scaled, and without its first entry.
};

template <class S>
class column_slab {
 public:
  using pack = entry_pack<S>;

  /// `near` is in shared memory, and `far` in global.
  __device__ column_slab(const slab_shape& shape, int block, int blocks, pack* near, pack* far)
      : shape_(shape), block_(block), blocks_(blocks), near_(near), far_(far) {}

  template <class Entry>
  __device__ void load(Entry entry) const {
    for (int i = threadIdx.x; i < shape_.rows * shape_.packs; i += blockDim.x) {
      const int row = i / shape_.packs;
      const int own = i - row * shape_.packs;
      pack entries;
#pragma unroll
      for (int e = 0; e < pack::size; ++e)
        entries.at[e] = column(own) + e < shape_.cols ? entry(row, column(own) + e) : S{};
      at(row, own) = entries;
    }
  }

  /// From (top, left) on: applies the update that is owed, and multiplies by x in the same pass. Then calls
  /// `use(col, column'x, conjugate of the column's top entry)`, after a barrier. `partial` has a pack for
  /// each thread and for each of a row's packs.
  template <class Use>
  __device__ void update_and_multiply(int top, int left, const row_vectors<S>& own,
                                      const row_vectors<S>& other, S* partial, Use use) const {
    const int finished = min((left / pack::size + blocks_ - 1 - block_) / blocks_, shape_.packs - 1);
    const int live = shape_.packs - finished;
    const int slices = static_cast<int>(blockDim.x) / live;
    const int slice = static_cast<int>(threadIdx.x) / live;
    const int place = static_cast<int>(threadIdx.x) - slice * live;
    const int stride = slices | 1;  // Odd, against bank conflicts.
    if (slice < slices) {
      const pack sums = sweep(top + slice, slices, finished + place, left, own, other);
#pragma unroll
      for (int e = 0; e < pack::size; ++e) partial[(place * pack::size + e) * stride + slice] = sums.at[e];
    }
    __syncthreads();

    const int width_bits = min(5, 31 - __clz(max(slices / pack::size, 1)));
    const warp_team team(1 << width_bits);
    for (int i = threadIdx.x >> width_bits; i < live * pack::size; i += blockDim.x >> width_bits) {
      S sum{};
      for (int j = team.rank(); j < slices; j += 1 << width_bits) sum += partial[i * stride + j];
      const int which = finished + i / pack::size;
      const int col = column(which) + i % pack::size;
      const S first = at(top, which).at[i % pack::size];
      sum = team_sum(team, sum);
      if (team.rank() == 0 && col >= left && col < shape_.cols) use(col, sum, conjugate(first));
    }
  }

 private:
  [[nodiscard]] __device__ int column(int own) const {
    return (own * blocks_ + block_) * pack::size;
  }

  [[nodiscard]] __device__ pack& at(int row, int own) const {
    return row < shape_.spilled ? far_[row * shape_.packs + own]
                                : near_[(row - shape_.spilled) * shape_.packs + own];
  }

  [[nodiscard]] __device__ pack sweep(int row, int step, int which, int left, const row_vectors<S>& own,
                                      const row_vectors<S>& other) const {
    pack by_v;
    pack by_w;
    pack sums{};
#pragma unroll
    for (int e = 0; e < pack::size; ++e) {
      const int col = column(which) + e;
      const bool is_live = col >= left && col < shape_.cols;
      by_v.at[e] = is_live ? conjugate(other.w[col]) : S{};
      by_w.at[e] = is_live ? conjugate(other.v[col]) : S{};
    }
    const auto update = [&](pack entries, int i) {
      const S v = own.v[i];
      const S w = own.w[i];
      const S x = own.x[i];
#pragma unroll
      for (int e = 0; e < pack::size; ++e) {
        entries.at[e] = entries.at[e] - v * by_v.at[e] - w * by_w.at[e];
        sums.at[e] += conjugate(entries.at[e]) * x;
      }
      return entries;
    };
    row = update_rows<8>(far_ + which, row, step, shape_.spilled, update);
    update_rows<2>(near_ + which - shape_.spilled * shape_.packs, row, step, shape_.rows, update);
    return sums;
  }

  /// Returns this thread's first row from `end` on.
  template <int InFlight, class Update>
  __device__ int update_rows(pack* entries, int row, int step, int end, Update update) const {
    const int gap = step * shape_.packs;
    entries += row * shape_.packs;
#pragma unroll 1
    for (; row + (InFlight - 1) * step < end; row += InFlight * step, entries += InFlight * gap) {
      pack loaded[InFlight];
#pragma unroll
      for (int i = 0; i < InFlight; ++i) loaded[i] = entries[i * gap];
#pragma unroll
      for (int i = 0; i < InFlight; ++i) loaded[i] = update(loaded[i], row + i * step);
#pragma unroll
      for (int i = 0; i < InFlight; ++i) entries[i * gap] = loaded[i];
    }
    if constexpr (InFlight > 1)
      row = update_rows<InFlight / 2>(entries - row * shape_.packs, row, step, end, update);
    return row;
  }

  slab_shape shape_;
  int block_;
  int blocks_;
  pack* near_;
  pack* far_;
};

}  // namespace paraxis::detail::cuda
