#include "pca/rows.hpp"

namespace paraxis::bench::pca_family {

std::vector<row> all_rows() {
  const table_spec tall{{5'000'000, 100}};
  const table_spec tall_by_columns{tall.values, scalar::f32, column_major};
  const table_spec tall_double{tall.values, scalar::f64};
  const table_spec narrow{{14'000'000, 3}};
  const table_spec wide{{86, 7129}, scalar::f64};
  const table_spec broad{{1'000'000, 1024}};
  const table_spec decaying{{.rows = 20'000, .cols = 7129, .decay = 1}};

  const pca_options qr{.method = pca_method::qr};
  const pca_options ten_axes{.components = 10};
  const pca_options randomized{.components = 20, .method = pca_method::randomized};
  constexpr place gpu = place::gpu;

  // clang-format off
  return {
      {.name = "cpu/5Mx100/f32", .data = tall,
       .against = rival::scikit_learn, .target_ratio = 4, .target_memory_share = 0.05},
      {.name = "cpu/5Mx100/f32/scaling", .data = tall, .against = rival::our_one_thread, .target_ratio = 8},
      {.name = "cpu/5Mx100/f32/qr", .data = tall, .options = qr},
      {.name = "cpu/5Mx100/f32/transform", .data = tall, .options = ten_axes, .times_transform = true},
      {.name = "cpu/5Mx100/f32/partial_fit", .data = tall, .chunk_rows = 50'000,
       .against = rival::incremental, .target_ratio = 10, .target_share_of_fit = 1.5},
      {.name = "gpu/5Mx100/f32", .data = tall, .where = gpu, .against = rival::torch_gram, .target_ratio = 2},
      {.name = "gpu/5Mx100/f32/from_host", .data = tall, .where = place::gpu_from_host, .target_gb_per_second = 20},
      {.name = "gpu/5Mx100/f32/tenth_budget", .data = tall, .where = place::gpu_from_host,
       .memory_budget = tall.bytes() / 10, .target_gb_per_second = 20},
      {.name = "gpu/5Mx100/f32/partial_fit", .data = tall, .where = place::gpu_from_host, .chunk_rows = 50'000},
      {.name = "gpu/5Mx100/f32/no_fp64_tensor", .data = tall, .where = gpu, .fp64_tensor_cores = false},
      {.name = "gpu/5Mx100/f32/qr", .data = tall, .where = gpu, .options = qr},
      {.name = "gpu/5Mx100/f32/transform", .data = tall, .where = gpu, .options = ten_axes, .times_transform = true},

      {.name = "cpu/5Mx100/f32/column_major", .data = tall_by_columns},
      {.name = "gpu/5Mx100/f32/column_major", .data = tall_by_columns, .where = gpu},
      {.name = "cpu/5Mx100/f64", .data = tall_double},
      {.name = "gpu/5Mx100/f64", .data = tall_double, .where = gpu},
      {.name = "cpu/14Mx3/f32", .data = narrow},
      {.name = "gpu/14Mx3/f32", .data = narrow, .where = gpu},

      {.name = "cpu/86x7129/f64", .data = wide, .against = rival::scikit_learn, .target_ratio = 10},
      {.name = "gpu/1Mx1024/f32", .data = broad, .where = gpu, .against = rival::torch_gram, .target_ratio = 1.5},
      {.name = "gpu/20000x7129/f32/randomized", .data = decaying, .where = gpu, .options = randomized,
       .against = rival::torch_lowrank, .target_ratio = 1},
  };
  // clang-format on
}

}  // namespace paraxis::bench::pca_family
