#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/core/buffer.hpp"
#include "paraxis/kmeans/cpu/cluster_sums.hpp"
#include "paraxis/kmeans/sparse/kernels.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/kmeans/cpu/row_tiles.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

// Direct distances, in double, between a table's rows and given points.
namespace paraxis::detail::cpu {

template <class T>
index_t tile_height_at(simd_level level) {
  return with_simd(level, [](auto isa) { return height_of_tiles<T>(isa); });
}

/// A buffer with one tile in each row.
template <class T>
buffer<T> tile_buffer(index_t tiles, index_t cols) {
  return host_buffer<T>(tiles, tallest_tile * round_up(cols, 16));
}

/// Calls `body(chunk, worker)` on each chunk, several to a task if a row's `work` is little.
inline void for_chunks(const executor& cpu, const row_chunks& chunks, index_t work, const stage& stage,
                       const std::function<void(index_t, int)>& body) {
  const partition tasks{chunks.count(), ceil_div(index_t{1} << 16, chunks.length * work)};
  cpu.for_each(tasks.count(), stage, [&](index_t task, int worker) {
    for (index_t i = 0; i < tasks.size(task); ++i) body(tasks.first(task) + i, worker);
  });
}

/// Calls `body(isa, chunk, rows, tile)` on each tile, those of a chunk in order.
template <class T, class Body>
void for_tiles(const executor& cpu, const cluster_table<T>& table, index_t points, Body body) {
  const row_chunks chunks(table.rows());
  const buffer<T> tiles = tile_buffer<T>(cpu.workers_for(chunks.count()), table.cols());
  for_chunks(cpu, chunks, table.cols() * points, {}, [&](index_t chunk, int worker) {
    with_simd(cpu.simd, [&](auto isa) {
      T* tile = &tiles.ref()(worker, 0);
      const index_t height = height_of_tiles<T>(isa);
      const index_t end = chunks.first(chunk) + chunks.size(chunk);
      for (index_t first = chunks.first(chunk); first < end; first += height) {
        const row_list rows{first, std::min(height, end - first)};
        pack_tile(isa, table, rows, tile);
        body(isa, chunk, rows, tile);
      }
    });
  });
}

template <class T>
bool point_distances(const executor& cpu, const cluster_table<T>& table, const matrix_ref<const T>& points,
                     const matrix_ref<T>& out) {
  if (table.is_sparse()) return sparse_clustering<T, executor>::point_distances(cpu, table, points, out);
  const double unscale = 1 / table.distance_scale();
  std::atomic<bool> are_finite = true;
  for_tiles(cpu, table, points.rows, [&](auto isa, index_t /*chunk*/, const row_list& rows, const T* tile) {
    double squares[tallest_tile];
    for (index_t point = 0; point < points.rows; ++point) {
      measure_tile(isa, tile, table.cols(), &points(point, 0), table.distance_scale(), squares);
      for (index_t i = 0; i < rows.count; ++i) {
        const auto distance = static_cast<T>(std::sqrt(squares[i]) * unscale);
        out(rows.first + i, point) = distance;
        if (!is_finite(distance)) are_finite = false;
      }
    }
  });
  return are_finite;
}

template <class T>
void try_seeds(const executor& cpu, const cluster_table<T>& table, const seed_trials<T>& trials) {
  if (table.is_sparse()) return sparse_clustering<T, executor>::try_seeds(cpu, table, trials);
  constexpr index_t widest = panels<double>::width;
  const row_chunks chunks(table.rows());
  const index_t points = trials.points.rows;
  const buffer<double> lanes = host_buffer<double>(chunks.count(), points * widest);
  const std::vector<double> ones(tallest_tile, 1);
  for_tiles(cpu, table, points, [&](auto isa, index_t chunk, const row_list& rows, const T* tile) {
    double* masses = &lanes.ref()(chunk, 0);
    if (rows.first == chunks.first(chunk)) std::fill_n(masses, lanes.cols(), 0.0);
    double* nearest = trials.nearest + rows.first;
    const double* weights = table.weights != nullptr ? table.weights + rows.first : ones.data();
    if (rows.count == height_of_tiles<T>(isa)) {
      try_tile(isa, tile, trials.points, table.distance_scale(), weights, nearest, masses);
    } else {
      double padded[2][tallest_tile] = {};
      std::copy_n(weights, rows.count, padded[0]);
      std::copy_n(nearest, rows.count, padded[1]);
      try_tile(isa, tile, trials.points, table.distance_scale(), padded[0], padded[1], masses);
      std::copy_n(padded[1], rows.count, nearest);
    }
    if (rows.first + rows.count < chunks.first(chunk) + chunks.size(chunk)) return;
    for (index_t point = 0; point < points; ++point, masses += widest)
      trials.masses(point, chunk) = std::accumulate(masses, masses + widest, 0.0);
  });
}

template <class T>
double measure_rows(const executor& cpu, const cluster_table<T>& table, const matrix_ref<const T>& points,
                    const int* labels, double* squares) {
  if (table.is_sparse())
    return sparse_clustering<T, executor>::measure_rows(cpu, table, points, labels, squares);
  const row_chunks chunks(table.rows());
  std::vector<double> totals(chunks.count());
  for_chunks(cpu, chunks, table.cols(), {}, [&](index_t chunk, int /*worker*/) {
    const index_t first = chunks.first(chunk);
    const cluster_table<T> rows = table.middle_rows(first, chunks.size(chunk));
    totals[chunk] = rows.values.visit([&](const auto& stored) {
      return with_simd(cpu.simd, [&](auto isa) {
        return measure_labelled(isa, rows, stored, points, labels + first,
                                squares != nullptr ? squares + first : nullptr);
      });
    });
  });
  return std::accumulate(totals.begin(), totals.end(), 0.0);
}

}  // namespace paraxis::detail::cpu
