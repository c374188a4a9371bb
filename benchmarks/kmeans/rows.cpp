#include "kmeans/rows.hpp"

#include <algorithm>
#include <array>

#include "series.hpp"

namespace paraxis::bench::kmeans_family {
namespace {

struct shape {
  index_t rows = 0;
  index_t cols = 0;
  index_t clusters = 0;
  std::optional<double> cpu_target{};
  std::optional<double> gpu_target{};
  bool peer_uses_tf32 = false;
  bool has_fits = false;
  std::optional<double> fit_target{};
};

// clang-format off
constexpr std::array<shape, 6> shapes{{
    {.rows = 13'932'632, .cols = 3, .clusters = 7, .cpu_target = 8, .gpu_target = 15, .has_fits = true, .fit_target = 4},
    {.rows = 4'588'552, .cols = 8, .clusters = 3, .cpu_target = 5, .gpu_target = 8},
    {.rows = 129'596, .cols = 50, .clusters = 2, .cpu_target = 2, .gpu_target = 5, .has_fits = true},
    {.rows = 200'000, .cols = 128, .clusters = 1024, .cpu_target = 1.5},
    {.rows = 1'000'000, .cols = 128, .clusters = 1024, .gpu_target = 2, .peer_uses_tf32 = true},
    {.rows = 1'000'000, .cols = 768, .clusters = 4096, .gpu_target = 1, .peer_uses_tf32 = true},
}};
// clang-format on

// A call holds many steps, so a long one is enough by itself. The check of one step has warmed both sides up.
constexpr schedule cpu_runs{.warm_up_runs = 0, .warm_up_seconds = 0, .timed_runs = 3, .timed_seconds = 0.5};
constexpr schedule gpu_runs{
    .rest_seconds = 0.02, .warm_up_seconds = 0.02, .timed_runs = 1, .timed_seconds = 0.1};

std::string workload_of(const table_spec& data, index_t clusters) {
  return concat(data.rows, 'x', data.cols, "/k", clusters, data.blobs == 0 ? "/uniform" : "/blobs",
                data.order == column_major ? "/column_major" : "", data.type == scalar::f64 ? "/f64" : "");
}

row steps_row(const char* folder, const table_spec& data, index_t clusters, place where) {
  return {.name = folder + placed_name(where, workload_of(data, clusters)),
          .data = data,
          .clusters = clusters,
          .where = where,
          .plan = on_gpu(where) ? gpu_runs : cpu_runs,
          .has_peers = where == place::cpu || where == place::gpu};
}

void add_target_rows(std::vector<row>& rows, const shape& size, index_t blobs) {
  table_spec data{size.rows, size.cols, blobs};
  const auto add = [&](place where, std::optional<double> target) {
    rows.push_back(steps_row("kmeans/", data, size.clusters, where));
    rows.back().target_ratio = target;
    rows.back().peer_uses_tf32 = size.peer_uses_tf32;
  };
  if (size.cpu_target) add(place::cpu, size.cpu_target);
  if (size.gpu_target) add(place::gpu, size.gpu_target);
  if (blobs == 0 && size.gpu_target) add(place::gpu_slow_fp64, std::nullopt);
  if (blobs == 0 && size.gpu_target && size.cpu_target) {
    add(place::serial, std::nullopt);
    add(place::gpu_from_host, std::nullopt);
  }
  if (!size.has_fits) return;
  for (const scalar type : {scalar::f32, scalar::f64}) {
    data.type = type;
    rows.push_back(
        {.name = "kmeans/fit/" + workload_of(data, size.clusters) + (type == scalar::f32 ? "/f32" : ""),
         .data = data,
         .clusters = size.clusters,
         .plan = single_run,
         // On millions of rows, the peer takes a minute.
         .is_default = size.rows < 1'000'000 && type == scalar::f32 && blobs == 0,
         .is_default_fit = true,
         .has_peers = true,
         .target_ratio = size.fit_target});
  }
}

void add_rows_between(std::vector<row>& rows, index_t height) {
  const auto add = [&](const table_spec& data, index_t clusters) {
    for (const place where : sweep_places) {
      rows.push_back(steps_row("kmeans/between/", data, clusters, where));
      rows.back().is_default = false;
    }
  };
  for (const index_t cols : {1, 17, 33}) {
    for (const index_t clusters : {16, 100}) add({height, cols}, clusters);
  }
  add({.rows = height, .cols = 17, .order = column_major}, 16);
  add({.rows = height, .cols = 17, .type = scalar::f64}, 16);
}

void add_crossover(std::vector<row>& rows, index_t cols, index_t clusters,
                   std::initializer_list<index_t> heights) {
  for (const index_t height : heights) {
    for (const place where : crossover_places) {
      const std::string series = concat("kmeans/", cols, "_columns/k", clusters, "/rows");
      rows.push_back({crossover_name(series, where, height), {height, cols}, clusters, where, brief_runs});
    }
  }
}

void add_sweeps(std::vector<row>& rows, index_t shrinking) {
  const auto add = [&](const char* series, index_t size, index_t cols, index_t clusters) {
    const index_t height = std::min<index_t>(500'000, 16'000'000 / cols) / shrinking;
    for (const storage_order order : sweep_orders) {
      for (const place where : sweep_places) {
        rows.push_back({sweep_name(series, order, where, size),
                        {.rows = height, .cols = cols, .order = order},
                        clusters,
                        where,
                        brief_runs,
                        false});
      }
    }
  };
  for (const index_t cols : {1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 64, 65, 128, 129})
    add("kmeans/k16/columns", cols, cols, 16);
  for (const index_t clusters : {2, 4, 5, 8, 9, 16, 17, 32, 33, 64, 65, 128, 129, 256, 257})
    add("kmeans/16_columns/k", clusters, 16, clusters);
  for (const index_t height : {500'000 / shrinking, 5'000'000 / shrinking}) {
    for (const place where : sweep_places)
      rows.push_back(
          {growth_name("kmeans/16_columns/k16", where, height), {height, 16}, 16, where, brief_runs, false});
  }
}

}  // namespace

std::vector<row> all_rows(bool is_quick) {
  const index_t shrinking = is_quick ? 20 : 1;
  std::vector<row> rows;
  for (shape size : shapes) {
    size.rows /= shrinking;
    add_target_rows(rows, size, 0);
    // With a blob for each cluster, Lloyd's algorithm would settle in a few steps.
    if (!is_quick) add_target_rows(rows, size, std::max<index_t>(32, 2 * size.clusters));
  }
  add_rows_between(rows, 1'000'000 / shrinking);
  if (is_quick) {
    for (row& job : rows) job.plan = job.is_default_fit ? single_run : quick_runs;
  } else {
    add_crossover(rows, 8, 8, {1000, 3000, 10'000, 30'000, 100'000, 300'000, 1'000'000, 3'000'000});
    add_crossover(rows, 128, 256, {1000, 3000, 10'000, 30'000, 100'000});
  }
  add_sweeps(rows, shrinking);
  return rows;
}

}  // namespace paraxis::bench::kmeans_family
