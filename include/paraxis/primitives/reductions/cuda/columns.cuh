#pragma once

#include <algorithm>
#include <optional>
#include <type_traits>
#include <vector>

#include "paraxis/backend/cuda/launch.cuh"
#include "paraxis/primitives/reductions/cuda/chunks.cuh"
#include "paraxis/primitives/reductions/cuda/totals.cuh"
#include "paraxis/primitives/reductions/kernels.hpp"

// Column reductions over a table.
namespace paraxis::detail::cuda {

inline constexpr int loads_in_flight = 8;

/// A thread block reduces one tile of columns over one segment of rows, with `row_lanes` threads to a column,
/// arranged so that loads coalesce.
struct column_plan {
  bool by_rows;
  partition tiles;
  int row_lanes;
  partition segments;

  template <class T>
  static column_plan of(const widening_ref<T>& values, const device_limits& limits) {
    const bool by_rows = values.is_row_major();
    const index_t tallest = std::min<index_t>(block_threads, ceil_div(values.rows, loads_in_flight));
    const index_t widest = by_rows ? block_threads : block_threads / tallest;
    const auto tiles = partition::into(values.cols, ceil_div(values.cols, widest), 1);
    const auto row_lanes = static_cast<int>(block_threads / tiles.piece);
    const index_t segments = index_t{16} * limits.multiprocessors / tiles.count();
    return {by_rows, tiles, row_lanes,
            partition::into(values.rows, segments, 2 * loads_in_flight * row_lanes)};
  }
};

/// Through the read-only cache.
template <class Stored>
__device__ widened_type<Stored> load_widened(const Stored* from) {
  if constexpr (std::is_class_v<Stored>) {
    return Stored{__ldg(&from->bits)};
  } else {
    return __ldg(from);
  }
}

/// The total of every `step`th row of a column, from `first` up to `end`. `stored` is the table's values.
template <class T, class Stored>
__device__ column_total total_rows(const mapped_table<T>& table, const matrix_ref<const Stored>& stored,
                                   index_t col, index_t first, index_t end, int step) {
  running_total<T> total(table.columns, col);
  double squares = 0;
  const auto add = [&](T value, double factor) {
    const double mapped = total.add(value, factor);
    squares += mapped * mapped;
  };

  const Stored* from = &stored(first, col);
  const index_t stride = step * stored.row_stride;
  for (; first + (loads_in_flight - 1) * step < end; first += loads_in_flight * step) {
    T values[loads_in_flight];
#pragma unroll
    for (int i = 0; i < loads_in_flight; ++i, from += stride) values[i] = load_widened(from);
    if (table.row_factors == nullptr) {
#pragma unroll
      for (const T value : values) add(value, 1);
    } else {
#pragma unroll
      for (int i = 0; i < loads_in_flight; ++i) {
        if (const double factor = table.row_factors[first + i * step]; factor != 0) add(values[i], factor);
      }
    }
  }
  for (; first < end; first += step, from += stride) {
    const double factor = table.row_factors != nullptr ? table.row_factors[first] : 1.0;
    if (factor != 0) add(*from, factor);
  }
  return total.with_squares(squares);
}

template <class T, class Stored>
__global__ void __launch_bounds__(block_threads, 4)
    total_columns_kernel(mapped_table<T> table, matrix_ref<const Stored> stored, column_plan plan,
                         matrix_ref<column_total> partials) {
  extern __shared__ column_total totals[];
  const int thread = threadIdx.x;
  const auto width = static_cast<int>(plan.tiles.piece);
  const int col_lane = plan.by_rows ? thread % width : thread / plan.row_lanes;
  const int row_lane = plan.by_rows ? thread / width : thread % plan.row_lanes;
  const index_t tile = blockIdx.x % plan.tiles.count();
  const index_t segment = blockIdx.x / plan.tiles.count();
  const index_t col = plan.tiles.first(tile) + col_lane;
  const index_t first = plan.segments.first(segment);
  const bool works = col_lane < plan.tiles.size(tile) && row_lane < plan.row_lanes;
  if (works) {
    totals[thread] =
        total_rows(table, stored, col, first + row_lane, first + plan.segments.size(segment), plan.row_lanes);
  }

  for (int gap = 1; gap < plan.row_lanes; gap *= 2) {
    __syncthreads();
    if (works && row_lane % (2 * gap) == 0 && row_lane + gap < plan.row_lanes) {
      totals[thread].merge(totals[thread + gap * (plan.by_rows ? width : 1)]);
    }
  }
  if (works && row_lane == 0) partials(segment, col) = totals[thread];
}

template <class T>
std::vector<column_total> total_columns(const executor& k, const mapped_table<T>& table, const stage& stage) {
  const session& gpu = k.gpu();
  if (table.values.empty()) return std::vector<column_total>(table.cols());
  const auto totals = gpu.allocate<column_total>(1, table.cols());
  read_chunks(gpu, table, chunk_rows(gpu, table.values), stage,
              [&](index_t first, const mapped_table<T>& chunk) {
                const auto plan = column_plan::of(chunk.values, gpu.limits());
                const auto partials = gpu.allocate<column_total>(plan.segments.count(), chunk.cols());
                const launch_shape shape{plan.tiles.count() * plan.segments.count(), block_threads,
                                         block_threads * sizeof(column_total)};
                chunk.values.visit([&]<class Stored>(const matrix_ref<const Stored>& stored) {
                  launch(gpu, total_columns_kernel<T, Stored>, shape, chunk, stored, plan, partials.ref());
                });
                merge_totals(gpu, partials.cref(), totals.data(), first > 0);
              });
  return gpu.read(totals);
}

using counter = unsigned long long;  // What CUDA's atomics take.

/// Lowers `*earliest` to the row-major index of each value that is not finite. The chunk starts at
/// `first_row`.
template <class T>
void mark_non_finite(const session& gpu, mapped_table<T> chunk, index_t first_row, counter* earliest) {
  for_each_entry(gpu, chunk.rows(), chunk.cols(), [=] __device__(index_t row, index_t col) {
    if (isfinite(chunk.values(row, col)) || (chunk.row_factors != nullptr && chunk.row_factors[row] == 0))
      return;
    atomicMin(earliest, static_cast<counter>((first_row + row) * chunk.cols() + col));
  });
}

template <class T>
std::optional<cell> find_non_finite(const executor& k, const mapped_table<T>& table) {
  if (table.values.empty()) return std::nullopt;
  const index_t size = table.rows() * table.cols();
  const buffer<counter> earliest = k.gpu().write<counter>(size);
  read_chunks(k.gpu(), table, chunk_rows(k.gpu(), table.values), {},
              [&](index_t first, const mapped_table<T>& chunk) {
                mark_non_finite(k.gpu(), chunk, first, earliest.data());
              });
  const auto place = static_cast<index_t>(k.gpu().read(earliest).front());
  if (place == size) return std::nullopt;
  return cell{place / table.cols(), place % table.cols()};
}

template <class T>
weight_counts root_weights(const executor& k, const matrix_ref<const T>& weights, double scale,
                           double* roots) {
  struct tally {
    counter zero;
    counter faint;
  };
  const buffer<tally> tallies = k.gpu().write(tally{});
  counter* zero = &tallies.data()->zero;
  counter* faint = &tallies.data()->faint;
  for_each(k.gpu(), weights.rows, [=] __device__(index_t row) {
    roots[row] = sqrt(scale * weights(row, 0));
    if (roots[row] == 0) atomicAdd(zero, counter{1});
    if (weight_counts::is_faint(roots[row])) atomicAdd(faint, counter{1});
  });
  const tally found = k.gpu().read(tallies).front();
  return {weights.rows - static_cast<index_t>(found.zero), static_cast<index_t>(found.faint)};
}

}  // namespace paraxis::detail::cuda
