#include "vectors/rows.hpp"

#include <algorithm>
#include <array>

#include "machine.hpp"
#include "words.hpp"

namespace paraxis::bench::vectors_family {
namespace {

constexpr std::array made_kinds{"embeddings", "patches"};
constexpr index_t gpt2_tokens = 50'257;
constexpr index_t codebook_size = 256;

// A slow peer gets one call. Each peer on a CPU first warms up on a few rows.
constexpr schedule cpu_fits{.warm_up_runs = 0, .warm_up_seconds = 0, .timed_runs = 3, .timed_seconds = 0};
// The warm-up compiles the peer's kernels.
constexpr schedule gpu_fits{.rest_seconds = 0.05, .timed_seconds = 0, .most_seconds = 1};

row default_fit(const source& data, index_t clusters) {
  if (on_gpu(data.where))
    return {.data = data, .clusters = clusters, .peer = "e-means in Triton", .target_ratio = 2};
  return {.data = data, .clusters = clusters, .peer = "e-means", .target_ratio = all_threads() >= 16 ? 5 : 2};
}

row quickest_fit(const source& data, index_t clusters) {
  return {.task = "quickest",
          .data = data,
          .clusters = clusters,
          .passes = 1,
          .peer = "SuperKMeans",
          .target_ratio = 1};
}

row exact_steps(const source& data, index_t clusters) {
  if (!on_gpu(data.where))
    return {.task = "steps",
            .data = data,
            .clusters = clusters,
            .steps = 10,
            .peer = "SuperKMeans, flat",
            .target_ratio = 2};
  return {.task = "steps",
          .data = data,
          .clusters = clusters,
          .steps = 20,
          .is_half = true,
          .peer = "FlashLib in Triton",
          .target_ratio = 1.25};
}

row narrow_steps(const source& data, index_t clusters) {
  return {.task = "steps",
          .data = data,
          .clusters = clusters,
          .steps = 20,
          .peer = "scikit-learn",
          .target_ratio = all_threads() <= 2 ? std::optional(6.0) : std::nullopt};
}

row batched_steps(const char* kind, index_t count, index_t rows, index_t cols) {
  return {.task = "batch",
          .data = {kind, count * rows, cols, place::gpu},
          .clusters = codebook_size,
          .steps = 20,
          .row_blocks = count,
          .peer = "flash-kmeans in Triton",
          .target_ratio = 2};
}

row codebooks(const source& data, index_t count) {
  return {.task = "codebooks",
          .data = data,
          .clusters = codebook_size,
          .column_blocks = count,
          .peer = "faiss ProductQuantizer",
          .target_ratio = 5};
}

row nearest_of(const source& data, index_t clusters, index_t queries) {
  return {.task = "nearest",
          .data = data,
          .clusters = clusters,
          .queries = queries,
          .peer = "faiss IndexFlatL2",
          .target_ratio = 1.5};
}

void add_gpu_rows(std::vector<row>& rows, const char* kind) {
  const source narrow{kind, 1'000'000, 128, place::gpu};
  const source wide{kind, 1'000'000, 768, place::gpu};
  rows.insert(rows.end(), {default_fit(narrow, 1024), exact_steps(narrow, 1024), default_fit(wide, 4096),
                           exact_steps(wide, 4096), default_fit({kind, 4'000'000, 96, place::gpu}, 16'384),
                           exact_steps({kind, 2'000'000, 128, place::gpu}, 16'384),
                           batched_steps(kind, 64, 65'536, 16), batched_steps(kind, 32, 16'384, 128)});
}

void add_cpu_rows(std::vector<row>& rows, const char* kind) {
  const source narrow{kind, 400'000, 128};
  const source wide{kind, 200'000, 768};
  const source small{kind, 50'000, 128};
  rows.insert(rows.end(), {default_fit(narrow, 2048), quickest_fit(narrow, 2048), default_fit(wide, 2048),
                           quickest_fit(wide, 2048), exact_steps({kind, 100'000, 768}, 1024),
                           codebooks(small, 16), nearest_of(small, 1024, 1), nearest_of(small, 1024, 16),
                           narrow_steps({kind, 3'000'000, 9}, 4)});
}

void shrink(row& job) {
  job.data.rows = job.data.rows / job.row_blocks / 20 * job.row_blocks;
  job.clusters = std::min(job.clusters, codebook_size);
  job.plan = quick_runs;
}

}  // namespace

std::string row::name() const {
  const std::string shape = concat(row_blocks > 1 ? concat(row_blocks, 'x') : "",
                                   short_count(data.rows / row_blocks), 'x', data.cols);
  const std::string clustering = concat(column_blocks > 1 ? concat(column_blocks, 'x') : "", 'k', clusters);
  const std::string size = queries > 0 ? concat(queries, 'x', data.cols) : shape;
  return "vectors/" + placed_name(data.where, concat(task, '/', data.kind, '/', size, '/', clustering,
                                                     is_half ? "/f16" : ""));
}

std::vector<row> all_rows(bool is_quick) {
  std::vector<row> rows;
  const source resident_tokens{"gpt2", gpt2_tokens, 768, place::gpu};
  for (const char* kind : made_kinds) add_gpu_rows(rows, kind);
  rows.insert(rows.end(), {default_fit(resident_tokens, 1024), exact_steps(resident_tokens, 1024)});

  const source tokens{"gpt2", gpt2_tokens, 768};
  for (const char* kind : made_kinds) add_cpu_rows(rows, kind);
  rows.insert(rows.end(), {default_fit(tokens, 1024), quickest_fit(tokens, 1024), exact_steps(tokens, 1024)});

  for (row& job : rows) {
    if (job.queries == 0) job.plan = on_gpu(job.data.where) ? gpu_fits : cpu_fits;
    if (is_quick) shrink(job);
  }
  return rows;
}

}  // namespace paraxis::bench::vectors_family
