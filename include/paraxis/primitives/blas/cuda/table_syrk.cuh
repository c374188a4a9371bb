#pragma once

#include <algorithm>
#include <type_traits>
#include <vector>

#include "paraxis/primitives/blas/cuda/narrow_syrk.cuh"
#include "paraxis/primitives/blas/cuda/pipeline.cuh"
#include "paraxis/primitives/blas/cuda/syrk_partials.cuh"
#include "paraxis/primitives/blas/kernels.hpp"
#include "paraxis/primitives/reductions/cuda/totals.cuh"
#include "paraxis/primitives/reductions/cuda/widened_chunk.cuh"

// syrk of a table: Z'Z, from the lower triangle of tiles.
namespace paraxis::detail::cuda {

struct syrk_plan {
  int fold;       ///< Rows read side by side, so that a narrow table fills a tile.
  index_t width;  ///< Of such a row.
  index_t tiles;
  partition segments;
};

/// `partials` has a `width` x `width` matrix for each segment, and `totals` a row for each row of producer
/// threads.
template <class T, class Engine, bool Transposed>
__global__ void __launch_bounds__(pipeline<Engine>::threads, pipeline<Engine>::blocks_wanted)
    syrk_kernel(mapped_table<T> z, syrk_plan plan, matrix_ref<double> partials,
                matrix_ref<column_total> totals) {
  using main_loop = pipeline<Engine>;
  using slab = typename Engine::a_slab;
  const index_t segment = blockIdx.x / plan.tiles;
  const cell tile = triangle_cell(blockIdx.x % plan.tiles);
  const index_t first_row = tile.row * slab::width;
  const index_t first_col = tile.col * slab::width;
  const bool is_diagonal = first_row == first_col;
  const auto depth = static_cast<int>(plan.segments.size(segment));

  if (!main_loop::is_producer()) {
    const auto span = [&](index_t first) {
      return static_cast<int>(std::min<index_t>(+slab::width, plan.width - first));
    };
    const tile_extent extent{span(first_row), span(first_col), is_diagonal};
    Engine engine(threadIdx.x, extent);
    main_loop::multiply(depth, engine, is_diagonal);
    double* corner = &partials(segment * plan.width + first_row, first_col);
    engine.for_each_sum([&](int row, int col, double sum) {
      if (row < extent.rows && col < extent.cols) corner[row * plan.width + col] = sum;
    });
  } else if (is_diagonal) {
    slab_loader<T, slab, Transposed, !Transposed> both(
        z, {plan.segments.first(segment), depth, first_row, Transposed ? 1 : plan.fold},
        main_loop::producer_thread());
    main_loop::load(depth, both);
    if (!Transposed)
      both.write_total(totals.block(segment * (producer_threads / slab::width), first_row, 0, 0));
  } else {
    slab_loader<T, slab, Transposed> a(z, {plan.segments.first(segment), depth, first_row, 1},
                                       main_loop::producer_thread());
    slab_loader<T, slab, Transposed> b(z, {plan.segments.first(segment), depth, first_col, 1},
                                       main_loop::producer_thread());
    main_loop::load(depth, a, b);
  }
}

/// For a resident Z.
template <class Engine, class T>
syrk_partials tiled_syrk_partials(const session& gpu, const mapped_table<T>& z) {
  using main_loop = pipeline<Engine>;
  constexpr index_t tile_width = Engine::a_slab::width;
  const auto kernel = z.is_transposed ? syrk_kernel<T, Engine, true> : syrk_kernel<T, Engine, false>;
  const auto fold = static_cast<int>(z.is_transposed ? 1 : std::max<index_t>(tile_width / z.cols(), 1));
  const index_t width = fold * z.cols();
  const index_t side = ceil_div(width, tile_width);
  const index_t tiles = side * (side + 1) / 2;
  const syrk_plan plan{
      fold, width, tiles,
      main_loop::segment_rows(gpu, ceil_div(z.rows(), fold), tiles, main_loop::resident_blocks(gpu, kernel),
                              bytes_of<double>(width, width), tiles > 1)};

  const index_t segments = plan.segments.count();
  syrk_partials parts{gpu.allocate<double>(segments * width, width),
                      gpu.allocate<column_total>(segments * producer_threads / tile_width * fold, z.cols())};
  launch(gpu, kernel, {segments * tiles, main_loop::threads, main_loop::shared_bytes}, z, plan,
         parts.triangles.ref(), packed_ref(parts.totals.data(), parts.totals.rows() / fold, width));
  return parts;
}

/// Writes Z'Z, and its totals if `totals` is given.
template <class T>
void syrk_by_chunks(const session& gpu, const mapped_table<T>& z, precision products,
                    const matrix_ref<double>& out, column_total* totals, const stage& stage) {
  read_chunks(gpu, z, widened_chunk_rows(gpu, z.values), stage,
              [&](index_t first, const mapped_table<T>& stored) {
                const widened_chunk chunk(gpu, stored);
                const auto add = [&](const syrk_partials& parts) {
                  add_triangles(gpu, parts.triangles.cref(), out, first > 0);
                  if (totals != nullptr) merge_totals(gpu, parts.totals.cref(), totals, first > 0);
                };
                if (!z.is_transposed && z.cols() <= widest_narrow_syrk)
                  return add(narrow_syrk_partials(gpu, chunk.table()));
                with_engine<T, square_engines>(gpu, products, [&]<class Engine>(std::type_identity<Engine>) {
                  add(tiled_syrk_partials<Engine>(gpu, chunk.table()));
                });
              });
}

inline void copy_squares(const session& gpu, matrix_ref<const double> gram, column_total* totals) {
  for_each(gpu, gram.rows, [=] __device__(index_t col) { totals[col].squares = gram(col, col); });
}

template <class T>
std::vector<column_total> syrk_with_totals(const executor& k, const mapped_table<T>& table,
                                           precision products, const matrix_ref<double>& out,
                                           const stage& stage) {
  const auto totals = k.allocate<column_total>(1, table.cols());
  syrk_by_chunks(k.gpu(), table, products, out, totals.data(), stage);
  if (std::is_same_v<T, float> && products == precision::full) copy_squares(k.gpu(), out, totals.data());
  return k.gpu().read(totals);
}

template <class T>
void table_syrk(const executor& k, const mapped_table<T>& table, const matrix_ref<double>& out,
                const stage& stage) {
  syrk_by_chunks(k.gpu(), table, precision::full, out, nullptr, stage);
}

}  // namespace paraxis::detail::cuda
