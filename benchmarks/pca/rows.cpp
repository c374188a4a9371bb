#include "pca/rows.hpp"

#include <algorithm>

#include "series.hpp"

namespace paraxis::bench::pca_family {
namespace {

/// A row's `name` is here only what follows its place and shape.
std::vector<row> unnamed_rows(index_t shrinking) {
  const table_spec tall{{5'000'000 / shrinking, 100}};
  const table_spec tall_by_columns{tall.values, scalar::f32, column_major};
  const table_spec tall_double{tall.values, scalar::f64};
  const table_spec narrow{{14'000'000 / shrinking, 3}};
  const table_spec wide{{86, 7129}, scalar::f64};
  const table_spec broad{{1'000'000 / shrinking, 1024}};
  const table_spec decaying{{.rows = 20'000 / shrinking, .cols = 7129, .decay = 1}};

  const pca_options qr{.method = pca_method::qr};
  const pca_options ten_axes{.components = 10};
  const pca_options randomized{.components = 20, .method = pca_method::randomized};
  using enum place;

  // clang-format off
  return {
      {.data = tall, .against = rival::scikit_learn, .target_ratio = 4, .target_memory_share = 0.05},
      {.data = tall, .where = serial},
      {.name = "/scaling", .data = tall, .against = rival::our_one_thread},
      {.name = "/qr", .data = tall, .options = qr},
      {.name = "/transform", .data = tall, .options = ten_axes, .times_transform = true},
      {.name = "/transform", .data = tall, .where = serial, .options = ten_axes, .times_transform = true},
      {.name = "/partial_fit", .data = tall, .chunk_rows = 50'000,
       .against = rival::incremental, .target_ratio = 10, .target_share_of_fit = 1.5},
      {.data = tall, .where = gpu, .against = rival::torch_gram, .target_ratio = 2},
      {.name = "/from_host", .data = tall, .where = gpu_from_host, .target_gb_per_second = 20},
      {.name = "/tenth_budget", .data = tall, .where = gpu_from_host,
       .memory_budget = tall.bytes() / 10, .target_gb_per_second = 20},
      {.name = "/partial_fit", .data = tall, .where = gpu_from_host, .chunk_rows = 50'000},
      {.name = "/no_fp64_tensor", .data = tall, .where = gpu_slow_fp64},
      {.name = "/qr", .data = tall, .where = gpu, .options = qr},
      {.name = "/transform", .data = tall, .where = gpu, .options = ten_axes, .times_transform = true},
      {.name = "/transform/no_fp64_tensor", .data = tall, .where = gpu_slow_fp64, .options = ten_axes,
       .times_transform = true},

      {.name = "/column_major", .data = tall_by_columns},
      {.name = "/column_major", .data = tall_by_columns, .where = gpu},
      {.data = tall_double},
      {.data = tall_double, .where = gpu},
      {.data = narrow},
      {.data = narrow, .where = gpu},

      {.data = wide, .against = rival::scikit_learn, .target_ratio = 10},
      {.data = wide, .where = serial},
      {.data = wide, .where = gpu},
      {.data = broad, .where = gpu, .against = rival::torch_gram, .target_ratio = 1.5},
      {.name = "/no_fp64_tensor", .data = broad, .where = gpu_slow_fp64},
      {.name = "/randomized", .data = decaying, .where = gpu, .options = randomized,
       .against = rival::torch_lowrank, .target_ratio = 1},
  };
  // clang-format on
}

/// NumPy has just judged the row before, and its threads spin for a while.
row series_row(const std::string& name, const table_spec& data, place where, bool is_default) {
  schedule plan = brief_runs;
  if (where != place::gpu) plan.rest_seconds = 0.1;
  return {.name = name, .data = data, .where = where, .plan = plan, .is_default = is_default};
}

void add_crossover(std::vector<row>& rows, index_t cols, std::initializer_list<index_t> heights) {
  for (const index_t height : heights) {
    for (const place where : crossover_places) {
      rows.push_back(series_row(crossover_name(concat("pca/", cols, "_columns/rows"), where, height),
                                {{height, cols}}, where, true));
    }
  }
}

void add_sweeps(std::vector<row>& rows, index_t shrinking) {
  for (const index_t cols : {2,  3,  4,   5,   8,   9,   16,  17,  24,  32,   33,   48,
                             64, 65, 128, 129, 200, 256, 257, 512, 513, 1024, 1025, 2048}) {
    const distribution values{std::max(32'000'000 / shrinking / cols, 4 * cols), cols};
    for (const storage_order order : sweep_orders) {
      for (const place where : sweep_places)
        rows.push_back(series_row(sweep_name("pca/columns", order, where, cols), {values, scalar::f32, order},
                                  where, false));
    }
  }
  for (const index_t height : {300'000 / shrinking, 3'000'000 / shrinking}) {
    for (const place where : sweep_places)
      rows.push_back(
          series_row(growth_name("pca/100_columns", where, height), {{height, 100}}, where, false));
  }
}

}  // namespace

std::vector<row> all_rows(bool is_quick) {
  const index_t shrinking = is_quick ? 10 : 1;
  std::vector<row> rows = unnamed_rows(shrinking);
  for (row& job : rows) {
    const distribution& shape = job.data.values;
    const std::string height = shape.rows < 100'000 ? concat(shape.rows) : short_count(shape.rows);
    job.name = concat("pca/", folder_of(job.where), '/', height, 'x', shape.cols, '/',
                      short_name_of(job.data.type), job.name);
    if (is_quick) job.plan = quick_runs;
  }
  if (!is_quick) {
    add_crossover(rows, 100, {1000, 10'000, 30'000, 100'000, 300'000, 1'000'000, 3'000'000});
    add_crossover(rows, 1024, {4000, 30'000, 200'000});
  }
  add_sweeps(rows, shrinking);
  return rows;
}

}  // namespace paraxis::bench::pca_family
