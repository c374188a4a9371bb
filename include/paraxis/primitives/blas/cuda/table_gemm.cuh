#pragma once

#include <algorithm>
#include <type_traits>

#include "paraxis/primitives/blas/cuda/pipeline.cuh"
#include "paraxis/primitives/blas/kernels.hpp"
#include "paraxis/primitives/reductions/cuda/widened_chunk.cuh"

// A table times a matrix of doubles.
namespace paraxis::detail::cuda {

inline constexpr int narrow_cols = 8;

/// Maps, rounds and checks a finished sum. The output type is a run-time flag, which halves the
/// instantiations.
struct gemm_epilogue {
  template <class U>
  gemm_epilogue(const matrix_ref<U>& out, const column_map* column_maps, int* flag)
      : data(out.data),
        row_stride(out.row_stride),
        col_stride(out.col_stride),
        is_float(std::is_same_v<U, float>),
        maps(column_maps),
        non_finite(flag) {}

  __device__ void operator()(index_t row, index_t col, double sum) const {
    if (maps != nullptr) sum = maps[col](sum);
    const index_t place = row * row_stride + col * col_stride;
    const bool is_finite = is_float ? isfinite(static_cast<float*>(data)[place] = static_cast<float>(sum))
                                    : isfinite(static_cast<double*>(data)[place] = sum);
    if (!is_finite && non_finite != nullptr) *non_finite = 1;
  }

  void* data;
  index_t row_stride;
  index_t col_stride;
  bool is_float;
  const column_map* maps;
  int* non_finite;
};

struct gemm_plan {
  partition row_tiles;
  partition col_tiles;
  partition segments;
};

/// Writes each split-K segment's a' b, one below the other.
template <class T, class Engine, bool Transposed>
__global__ void __launch_bounds__(pipeline<Engine>::threads, pipeline<Engine>::blocks_wanted)
    gemm_kernel(mapped_table<T> a, matrix_ref<const double> b, gemm_plan plan, gemm_epilogue write) {
  using main_loop = pipeline<Engine>;
  const auto row_tiles = static_cast<unsigned>(ceil_div(a.cols(), Engine::a_slab::width));
  const auto col_tiles = static_cast<unsigned>(ceil_div(b.cols, Engine::b_slab::width));
  const index_t col_tile = blockIdx.x % col_tiles;
  const index_t row_tile = blockIdx.x / col_tiles % row_tiles;
  const index_t segment = blockIdx.x / col_tiles / row_tiles;
  const index_t first_row = plan.row_tiles.first(row_tile);
  const index_t first_col = plan.col_tiles.first(col_tile);
  const auto depth = static_cast<int>(plan.segments.size(segment));

  if (main_loop::is_producer()) {
    const index_t start = plan.segments.first(segment);
    slab_loader<T, typename Engine::a_slab, Transposed> a_loader(a, {start, depth, first_row, 1},
                                                                 main_loop::producer_thread());
    slab_loader<double, typename Engine::b_slab, false> b_loader({b}, {start, depth, first_col, 1},
                                                                 main_loop::producer_thread());
    main_loop::load(depth, a_loader, b_loader);
  } else {
    const tile_extent extent{static_cast<int>(plan.row_tiles.size(row_tile)),
                             static_cast<int>(plan.col_tiles.size(col_tile)), false};
    Engine engine(threadIdx.x, extent);
    main_loop::multiply(depth, engine, false);
    engine.for_each_sum([&](int row, int col, double sum) {
      if (row < extent.rows && col < extent.cols)
        write(segment * a.cols() + first_row + row, first_col + col, sum);
    });
  }
}

inline void add_segments(const session& gpu, matrix_ref<const double> partials, index_t rows,
                         gemm_epilogue write) {
  for_each_entry(gpu, rows, partials.cols, [=] __device__(index_t row, index_t col) {
    double sum = 0;
#pragma unroll 4
    for (index_t at = row; at < partials.rows; at += rows) sum += partials(at, col);
    write(row, col, sum);
  });
}

/// For a table of a few columns, which would leave slabs nearly empty.
template <class T>
void narrow_gemm(const session& gpu, mapped_table<T> z, matrix_ref<const double> factor,
                 gemm_epilogue write) {
  for_each(gpu, z.rows(), [=] __device__(index_t row) {
    // With the stored type known, no branch keeps the loads apart.
    const mapped_table<T> wide{z.values.wide(), z.columns, z.row_factors, z.is_transposed};
    double values[narrow_cols];
#pragma unroll
    for (int i = 0; i < narrow_cols; ++i) values[i] = i < z.cols() ? wide(row, i) : 0;
    for (index_t col = 0; col < factor.cols; ++col) {
      double sum = 0;
#pragma unroll
      for (int i = 0; i < narrow_cols; ++i) {
        if (i < z.cols()) sum += values[i] * factor(i, col);
      }
      write(row, col, sum);
    }
  });
}

template <class Engine, class T>
void resident_gemm(const session& gpu, const mapped_table<T>& z, const matrix_ref<const double>& factor,
                   const gemm_epilogue& write) {
  if (std::max(factor.rows, factor.cols) <= narrow_cols) return narrow_gemm(gpu, z, factor, write);
  using main_loop = pipeline<Engine>;
  const mapped_table<T> a = z.transposed();
  const auto kernel = a.is_transposed ? gemm_kernel<T, Engine, true> : gemm_kernel<T, Engine, false>;
  gemm_plan plan{{z.rows(), Engine::a_slab::width}, {factor.cols, Engine::b_slab::width}};
  const index_t tiles = plan.row_tiles.count() * plan.col_tiles.count();
  plan.segments = main_loop::segment_rows(gpu, factor.rows, tiles, main_loop::resident_blocks(gpu, kernel),
                                          bytes_of<double>(z.rows(), factor.cols), false);

  const launch_shape shape{tiles * plan.segments.count(), main_loop::threads, main_loop::shared_bytes};
  if (plan.segments.count() == 1) return launch(gpu, kernel, shape, a, factor, plan, write);
  const auto partials = gpu.allocate<double>(plan.segments.count() * z.rows(), factor.cols);
  launch(gpu, kernel, shape, a, factor, plan, gemm_epilogue(partials.ref(), nullptr, write.non_finite));
  add_segments(gpu, partials.cref(), z.rows(), write);
}

template <class T, class U>
void multiply_chunks(const session& gpu, const mapped_table<T>& table, const matrix_ref<const double>& factor,
                     precision products, const column_map* maps, const matrix_ref<U>& out, int* non_finite,
                     const stage& stage) {
  with_engine<T, slim_engines>(gpu, products, [&](auto engine) {
    map_chunks(gpu, table, out, widened_chunk_rows(gpu, table.values), stage,
               [&](const mapped_table<T>& chunk, const matrix_ref<U>& target) {
                 resident_gemm<typename decltype(engine)::type>(gpu, widened_chunk(gpu, chunk).table(),
                                                                factor, {target, maps, non_finite});
               });
  });
}

template <class T, class U>
bool table_gemm(const executor& k, const mapped_table<T>& table, const matrix_ref<const double>& factor,
                precision products, const column_map* maps, const matrix_ref<U>& out, const stage& stage) {
  const session& gpu = k.gpu();
  const buffer<int> non_finite = gpu.write(0);
  multiply_chunks(gpu, table, factor, products, maps, out, non_finite.data(), stage);
  return gpu.read(non_finite).front() == 0;
}

template <class T>
void thin_gemm(const executor& k, const mapped_table<T>& z, const matrix_ref<const double>& x,
               const matrix_ref<double>& out) {
  multiply_chunks(k.gpu(), z, x, precision::full, nullptr, out, nullptr, {});
}

}  // namespace paraxis::detail::cuda
