#pragma once

#include "paraxis/backend/cuda/packs.cuh"
#include "paraxis/primitives/condensed/cuda/chip_plan.cuh"

// One block's share of a matrix that is being reduced on the chip.
namespace paraxis::detail::cuda {

/// Every block has all of these, with an entry for each row.
template <class S>
struct row_vectors {
  S* v;  ///< The update that is still owed is v and w, times the other side's w' and v'.
  S* w;
  S* x;  ///< The next reflector, before it is scaled, and without its first entry.
};

/// A step is short enough that its index arithmetic would be much of it, so that is kept from step to step.
template <class S, bool MaySpill>
class column_slab {
 public:
  using pack = entry_pack<S>;

  /// `near` is in shared memory, and `far` in global.
  __device__ column_slab(const slab_shape& shape, int block, int blocks, pack* near, pack* far)
      : shape_(shape),
        first_col_(block * pack::size),
        col_step_(blocks * pack::size),
        near_(near - shape.far_packs()),
        far_(far) {
    if (shape.packs > 0) deal_threads();
  }

  template <class Entry>
  __device__ void load(Entry entry) const {
    for (int row = slice_; row < shape_.rows; row += slices_) {
      pack entries;
#pragma unroll
      for (int e = 0; e < pack::size; ++e)
        entries.at[e] = column(own_) + e < shape_.cols ? entry(row, column(own_) + e) : S{};
      (is_far(row) ? far_ : near_)[row * shape_.packs + own_] = entries;
    }
  }

  /// Calls `use(row, col, entry)` from (top, left) on.
  template <class Use>
  __device__ void store(int top, int left, Use use) const {
    for (int row = top + slice_; row < shape_.rows; row += slices_) {
      const pack entries = (is_far(row) ? far_ : near_)[row * shape_.packs + own_];
#pragma unroll
      for (int e = 0; e < pack::size; ++e) {
        if (const int col = column(own_) + e; col >= left && col < shape_.cols) use(row, col, entries.at[e]);
      }
    }
  }

  /// From (top, left) on: applies the update that is owed, and multiplies by x in the same pass. Then calls
  /// `use(col, column'x, conjugate of the column's top entry)`, after a barrier. `partial` has a pack for
  /// each thread and for each of a row's packs.
  template <class Use>
  __device__ void update_and_multiply(int top, int left, const row_vectors<S>& own,
                                      const row_vectors<S>& other, S* partial, Use use) {
    // Eight threads read a row of banks, and conflict unless their packs are adjacent.
    if (const int next = finished_ + (shape_.packs - finished_ - 1) % 8 + 1;
        next < shape_.packs && column(next - 1) + pack::size <= left) {
      finished_ = next;
      deal_threads();
    }
    const int stride = slices_ | 1;  // Odd, against bank conflicts.
    if (slice_ < slices_) {
      const pack sums = sweep(top + slice_, own, other);
#pragma unroll
      for (int e = 0; e < pack::size; ++e)
        partial[((own_ - finished_) * pack::size + e) * stride + slice_] = sums.at[e];
    }
    __syncthreads();

    const int width = 1 << width_bits_;
    const int rank = threadIdx.x & (width - 1);
    const int live = (shape_.packs - finished_) * pack::size;
    // The loop is the same for a whole warp, which takes part in each shuffle.
    PARAXIS_ROLLED
    for (int start = (threadIdx.x - lane_index()) >> width_bits_; start < live;
         start += blockDim.x >> width_bits_) {
      const int place = start + (lane_index() >> width_bits_);
      const unsigned at = finished_ * pack::size + min(place, live - 1);
      const int entry = top * shape_.packs * pack::size + at;
      const S first = is_far(top) ? far_->at[entry] : near_->at[entry];
      const S* parts = partial + min(place, live - 1) * stride;
      S sum{};
      PARAXIS_ROLLED
      for (int j = rank; j < slices_; j += width) sum += parts[j];
      sum = sum_of_lanes(sum, width);
      const int col = column(at / pack::size) + at % pack::size;
      if (rank == 0 && place < live && col >= left && col < shape_.cols) use(col, sum, conjugate(first));
    }
  }

 private:
  [[nodiscard]] __device__ bool is_far(int row) const {
    return MaySpill && row < shape_.spilled;
  }
  [[nodiscard]] __device__ int column(int which) const {
    return first_col_ + which * col_step_;
  }

  /// A thread takes one of the packs that are not finished, in every `slices_`th row.
  __device__ void deal_threads() {
    const unsigned live = shape_.packs - finished_;
    slices_ = blockDim.x / live;
    slice_ = threadIdx.x / live;
    own_ = finished_ + threadIdx.x - slice_ * live;
    if (slice_ >= slices_) slice_ = shape_.rows + slices_;
    width_bits_ = min(5, 31 - __clz(max(slices_ / pack::size, 1)));
  }

  /// Finished columns may be updated with the rest, by whatever lies in the vectors, and never read.
  [[nodiscard]] __device__ pack sweep(int row, const row_vectors<S>& own, const row_vectors<S>& other) const {
    const int at = min(column(own_), (shape_.cols - 1) & -pack::size);
    const pack by_v = *reinterpret_cast<const pack*>(other.w + at);
    const pack by_w = *reinterpret_cast<const pack*>(other.v + at);
    pack sums{};
    const auto update = [&](pack entries, int i) {
      const S v = own.v[i];
      const S w = own.w[i];
      const S x = own.x[i];
#pragma unroll
      for (int e = 0; e < pack::size; ++e) {
        entries.at[e] = entries.at[e] - v * conjugate(by_v.at[e]) - w * conjugate(by_w.at[e]);
        sums.at[e] += conjugate(entries.at[e]) * x;
      }
      return entries;
    };
    if (is_far(row)) {
      update_rows<8>(far_, row, shape_.spilled, update);
      update_rows<3>(far_, row, shape_.spilled, update);
      update_rows<1>(far_, row, shape_.spilled, update);
    }
    update_rows<4>(near_, row, shape_.rows, update);
    update_rows<1>(near_, row, shape_.rows, update);
    return sums;
  }

  /// Moves `row` on for as long as `InFlight` of this thread's rows are left before `end`.
  template <int InFlight, class Update>
  __device__ void update_rows(pack* entries, int& row, int end, Update update) const {
    const int gap = slices_ * shape_.packs;
    entries += row * shape_.packs + own_;
    PARAXIS_ROLLED
    for (; row + (InFlight - 1) * slices_ < end; row += InFlight * slices_, entries += InFlight * gap) {
      pack loaded[InFlight];
#pragma unroll
      for (int i = 0; i < InFlight; ++i) loaded[i] = entries[i * gap];
#pragma unroll
      for (int i = 0; i < InFlight; ++i) loaded[i] = update(loaded[i], row + i * slices_);
#pragma unroll
      for (int i = 0; i < InFlight; ++i) entries[i * gap] = loaded[i];
    }
  }

  const slab_shape& shape_;
  int first_col_;
  int col_step_;
  pack* near_;  // Both are indexed from row 0.
  pack* far_;
  int finished_ = 0;
  int slices_ = 1;
  int slice_ = 0;
  int own_ = 0;
  int width_bits_ = 0;  // So many lanes, as a power of two, add up a column's slices.
};

}  // namespace paraxis::detail::cuda
