#include "svd/rows.hpp"

namespace paraxis::bench::svd_family {
namespace {

using detail::concat;

constexpr place gpu = place::gpu;
constexpr double copies = 8;

problem_spec float_batch(index_t count, index_t side) {
  return {side, side, count, scalar::f32};
}

void add_cpu_rows(std::vector<row>& rows) {
  const problem_spec square{1024, 1024};

  // clang-format off
  rows.insert(rows.end(), {
      {.name = "svd/cpu/automatic/1024/f64", .data = square,
       .against = {rival::gesdd, rival::eigen_bdcsvd}, .target_ratio = 1.2, .target_workspace = copies},
      {.name = "svd/cpu/automatic/1024/f32", .data = {1024, 1024, 1, scalar::f32}, .target_workspace = copies},
      {.name = "svd/cpu/jacobi/1024/f64", .data = square, .options = {.method = svd_method::jacobi},
       .against = {rival::gejsv}, .target_ratio = 2, .target_workspace = copies},
      {.name = "svd/cpu/bidiagonal/1024/f64", .data = square, .options = {.method = svd_method::bidiagonal},
       .target_workspace = copies},
      {.name = "svd/cpu/bidiagonalize/1024/f64", .data = square, .timed = operation::bidiagonalize},
      {.name = "svd/cpu/batch/100kx8x8/f32/numpy", .data = float_batch(100'000, 8),
       .against = {rival::numpy}, .target_ratio = 20},
      {.name = "svd/cpu/batch/100kx8x8/f32/eigen", .data = float_batch(100'000, 8),
       .against = {rival::eigen_jacobi_loop}, .target_ratio = 4},
      {.name = "eigh/cpu/jacobi/512/f64", .data = {.rows = 512, .cols = 512, .is_symmetric = true},
       .timed = operation::jacobi_eigh},
  });
  // clang-format on
}

void add_gpu_rows(std::vector<row>& rows) {
  // clang-format off
  for (const index_t n : {1024, 2048, 4096}) {
    const std::string name = concat("svd/gpu/automatic/", n, "/f64");
    rows.push_back({.name = name, .data = {n, n}, .where = gpu,
                    .against = {rival::gesvdp}, .target_ratio = 2, .target_workspace = copies});
    rows.push_back({.name = name + "/condition_1e8", .data = {.rows = n, .cols = n, .condition = 1e8}, .where = gpu,
                    .against = {rival::gesvdp}, .target_ratio = 1.3, .target_workspace = copies});
  }
  for (const index_t n : {2048, 4096}) {
    const std::string name = concat("svd/gpu/bidiagonalize/", n, "/f64");
    rows.push_back({.name = name, .data = {n, n}, .where = gpu, .timed = operation::bidiagonalize,
                    .against = {rival::gebrd}, .target_ratio = 1});
    rows.push_back({.name = name + "/factors", .data = {n, n}, .where = gpu,
                    .timed = operation::bidiagonalize_with_factors,
                    .against = {rival::gebrd_and_orgbr}, .target_ratio = 1});
  }
  rows.insert(rows.end(), {
      {.name = "svd/gpu/automatic/100000x256/f64", .data = {100'000, 256}, .where = gpu,
       .against = {rival::gesvdp}, .target_ratio = 2, .target_workspace = copies},
      {.name = "svd/gpu/automatic/2048/f32", .data = {2048, 2048, 1, scalar::f32}, .where = gpu,
       .target_workspace = copies},
      {.name = "svd/gpu/jacobi/2048/f64", .data = {2048, 2048}, .where = gpu, .options = {.method = svd_method::jacobi},
       .against = {rival::gesvdj}, .target_ratio = 1, .target_workspace = copies},
      {.name = "svd/gpu/bidiagonal/2048/f64", .data = {2048, 2048}, .where = gpu,
       .options = {.method = svd_method::bidiagonal}, .target_workspace = copies},
      {.name = "svd/gpu/batch/1Mx4x4/f32", .data = float_batch(1'000'000, 4), .where = gpu,
       .against = {rival::gesvdj_batched}, .target_ratio = 10},
      {.name = "svd/gpu/batch/100kx8x8/f32", .data = float_batch(100'000, 8), .where = gpu,
       .against = {rival::gesvdj_batched}, .target_ratio = 10},
      {.name = "svd/gpu/batch/10kx32x32/f32", .data = float_batch(10'000, 32), .where = gpu,
       .against = {rival::gesvdj_batched}, .target_ratio = 2},
      {.name = "svd/gpu/batch/2000x64x64/f32", .data = float_batch(2000, 64), .where = gpu,
       .against = {rival::torch}, .target_ratio = 50, .peer_sample = 200},
      {.name = "svd/gpu/batch/500x128x128/f32", .data = float_batch(500, 128), .where = gpu},
  });
  // clang-format on
}

void add_ordering_rows(std::vector<row>& rows, place where) {
  // Only paraxis runs here, so there are no other threads to wait for.
  constexpr schedule brief{.rest_seconds = 0, .warm_up_seconds = 0.02, .timed_runs = 3, .timed_seconds = 0.1};
  for (index_t n = 2; n <= 4096; n *= 2) {
    rows.push_back({.name = concat("svd/", where == gpu ? "gpu" : "cpu", "/orderings/", n, "/f64"),
                    .data = {n, n},
                    .where = where,
                    .options = {.method = svd_method::jacobi},
                    .plan = n < 2048 ? brief : single_run,
                    .compares_orderings = true});
  }
}

}  // namespace

const char* name_of(rival peer) {
  switch (peer) {
    case rival::gesdd:
      return "gesdd";
    case rival::gejsv:
      return "gejsv";
    case rival::numpy:
      return "numpy";
    case rival::torch:
      return "torch";
    case rival::eigen_bdcsvd:
      return "BDCSVD";
    case rival::eigen_jacobi_loop:
      return "JacobiSVD";
    case rival::gesvdp:
      return "gesvdp";
    case rival::gesvdj:
      return "gesvdj";
    case rival::gesvdj_batched:
      return "gesvdjBatched";
    case rival::gebrd:
      return "gebrd";
    case rival::gebrd_and_orgbr:
      return "gebrd and orgbr";
  }
  return "";
}

std::vector<row> all_rows() {
  std::vector<row> rows;
  add_cpu_rows(rows);
  add_gpu_rows(rows);
  add_ordering_rows(rows, place::cpu);
  add_ordering_rows(rows, gpu);
  rows.push_back({.name = "eigh/gpu/jacobi/7129/f64",
                  .data = {.rows = 7129, .cols = 7129, .is_symmetric = true},
                  .where = gpu,
                  .timed = operation::jacobi_eigh,
                  .plan = single_run});
  return rows;
}

}  // namespace paraxis::bench::svd_family
