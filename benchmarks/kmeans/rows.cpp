#include "kmeans/rows.hpp"

#include <algorithm>
#include <array>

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

constexpr std::array<shape, 6> shapes{{
    {.rows = 13'932'632,
     .cols = 3,
     .clusters = 7,
     .cpu_target = 8,
     .gpu_target = 15,
     .has_fits = true,
     .fit_target = 4},
    {.rows = 4'588'552, .cols = 8, .clusters = 3, .cpu_target = 5, .gpu_target = 8},
    {.rows = 129'596, .cols = 50, .clusters = 2, .cpu_target = 2, .gpu_target = 5, .has_fits = true},
    {.rows = 200'000, .cols = 128, .clusters = 1024, .cpu_target = 1.5},
    {.rows = 1'000'000, .cols = 128, .clusters = 1024, .gpu_target = 2, .peer_uses_tf32 = true},
    {.rows = 1'000'000, .cols = 768, .clusters = 4096, .gpu_target = 1, .peer_uses_tf32 = true},
}};

void add_target_rows(std::vector<row>& rows, const shape& size, index_t blobs) {
  table_spec data{size.rows, size.cols, blobs};
  if (size.cpu_target) rows.push_back({task::cpu_steps, data, size.clusters, size.cpu_target});
  if (size.gpu_target)
    rows.push_back({task::gpu_step, data, size.clusters, size.gpu_target, size.peer_uses_tf32});
  if (!size.has_fits) return;
  for (const scalar type : {scalar::f32, scalar::f64}) {
    data.type = type;
    rows.push_back({task::default_fit, data, size.clusters, size.fit_target});
  }
}

void add_rows_between(std::vector<row>& rows, const table_spec& data, index_t clusters) {
  for (const task timed : {task::cpu_steps, task::gpu_step}) {
    rows.push_back({.timed = timed, .data = data, .clusters = clusters, .is_between = true});
  }
}

const char* name_of(task timed) {
  if (timed == task::default_fit) return "fit";
  return timed == task::cpu_steps ? "cpu" : "gpu";
}

}  // namespace

std::string row::name() const {
  std::string text = detail::concat(is_between ? "between/" : "", name_of(timed), '/', data.rows, 'x',
                                    data.cols, "/k", clusters, data.blobs == 0 ? "/uniform" : "/blobs");
  if (data.order == column_major) text += "/column_major";
  if (data.type == scalar::f64) return text + "/f64";
  return timed == task::default_fit ? text + "/f32" : text;
}

schedule row::plan() const {
  if (timed == task::default_fit) return single_run;
  // A run holds many steps, so a long one is enough by itself.
  if (timed == task::gpu_step) {
    return {.rest_seconds = 0.02, .warm_up_seconds = 0.02, .timed_runs = 1, .timed_seconds = 0.1};
  }
  return {.warm_up_runs = 0, .warm_up_seconds = 0, .timed_runs = 1, .timed_seconds = 2};
}

std::vector<row> all_rows() {
  std::vector<row> rows;
  for (const shape& size : shapes) {
    add_target_rows(rows, size, 0);
    // With a blob for each cluster, Lloyd's algorithm would settle in a few steps.
    add_target_rows(rows, size, std::max<index_t>(32, 2 * size.clusters));
  }

  constexpr index_t million = 1'000'000;
  for (const index_t cols : {1, 17, 33}) {
    for (const index_t clusters : {16, 100}) add_rows_between(rows, {million, cols}, clusters);
  }
  add_rows_between(rows, {.rows = million, .cols = 17, .order = column_major}, 16);
  add_rows_between(rows, {.rows = million, .cols = 17, .type = scalar::f64}, 16);
  return rows;
}

}  // namespace paraxis::bench::kmeans_family
