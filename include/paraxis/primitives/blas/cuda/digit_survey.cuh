#pragma once

#include "paraxis/core/partition.hpp"
#include "paraxis/primitives/blas/cuda/digit_slab.cuh"

// The pass that finds the scales of a table's digits, and its totals.
namespace paraxis::detail::cuda {

inline index_t panels_of(const mapped_table<float>& z) {
  return ceil_div(z.cols(), digit_slab::width);
}

inline index_t slabs_of(const mapped_table<float>& z) {
  return ceil_div(z.rows(), digit_slab::rows);
}

/// A block of readers takes one panel over one segment of the slabs.
struct reading_plan {
  index_t panels;
  partition segments;

  reading_plan(const mapped_table<float>& z, index_t blocks)
      : panels(panels_of(z)), segments(partition::into(slabs_of(z), blocks / panels, 1)) {}

  [[nodiscard]] launch_shape shape() const { return {panels * segments.count(), run_reader::threads}; }
  [[nodiscard]] __device__ index_t panel() const { return blockIdx.x % panels; }
  [[nodiscard]] __device__ index_t segment() const { return blockIdx.x / panels; }
  [[nodiscard]] __device__ index_t first() const { return segments.first(segment()); }
  [[nodiscard]] __device__ int count() const { return static_cast<int>(segments.size(segment())); }
};

/// Widens `scales` to hold the first `most_slabs` of each segment. `totals` has a row for each of its runs.
static __global__ void __launch_bounds__(run_reader::threads, 2)
    survey_kernel(const __grid_constant__ mapped_table<float> z, reading_plan plan, index_t most_slabs,
                  digit_scale* scales, matrix_ref<column_total> totals) {
  run_reader reader(z, plan.panel());
  if (!reader.has_run()) return;
  float reach = 0;
  const index_t end = plan.first() + min(index_t{plan.count()}, most_slabs);
  for (index_t slab = plan.first(); slab < end; ++slab) reach = fmaxf(reach, reader.read(slab));
  widen(scales[reader.col()], reach);
  totals(plan.segment() * digit_slab::runs + reader.run(), reader.col()) = reader.total();
}

struct survey {
  buffer<digit_scale> scales;
  buffer<column_total> totals;

  survey(const session& gpu, const mapped_table<float>& z, const reading_plan& plan, index_t most_slabs)
      : scales(gpu.allocate<digit_scale>(1, z.cols())),
        totals(gpu.allocate<column_total>(plan.segments.count() * digit_slab::runs, z.cols())) {
    fill_bytes(gpu, scales, 0);
    launch(gpu, survey_kernel, plan.shape(), z, plan, most_slabs, scales.data(), totals.ref());
  }
};

/// What a table's chunks add up to.
struct digit_sums {
  matrix_ref<double> gram;
  column_total* totals;
  digit_scale* coarsest;
  index_t rows_before;
};

}  // namespace paraxis::detail::cuda
