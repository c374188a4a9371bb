#include "svd/rows.hpp"

#include <algorithm>
#include <iterator>

#include "series.hpp"

namespace paraxis::bench::svd_family {
namespace {

constexpr double copies = 8;

problem_spec float_batch(index_t count, index_t side) {
  return {side, side, count, scalar::f32};
}

std::string batch_name(place where, const problem_spec& spec) {
  return concat("svd/", folder_of(where), "/batch/", short_count(spec.count), 'x', spec.rows, 'x', spec.cols,
                "/f32");
}

void add_cpu_rows(std::vector<row>& rows, bool is_quick) {
  const index_t n = is_quick ? 256 : 1024;
  const problem_spec batch = float_batch(is_quick ? 10'000 : 100'000, 8);
  const auto name = [&](const char* method) { return concat("svd/cpu/", method, '/', n, "/f64"); };

  // clang-format off
  rows.insert(rows.end(), {
      {.name = name("automatic"), .data = {n, n},
       .against = {rival::gesdd, rival::eigen_bdcsvd}, .target_ratio = 1.2, .target_workspace = copies},
      {.name = concat("svd/serial/automatic/", n, "/f64"), .data = {n, n}, .where = place::serial},
      {.name = concat("svd/cpu/automatic/", n, "/f32"), .data = {n, n, 1, scalar::f32}, .target_workspace = copies},
      {.name = name("jacobi"), .data = {n, n}, .options = {.method = svd_method::jacobi},
       .against = {rival::gejsv}, .target_ratio = 2, .target_workspace = copies},
      {.name = name("bidiagonal"), .data = {n, n}, .options = {.method = svd_method::bidiagonal},
       .target_workspace = copies},
      {.name = name("bidiagonalize"), .data = {n, n}, .timed = operation::bidiagonalize},
      {.name = batch_name(place::cpu, batch) + "/numpy", .data = batch, .against = {rival::numpy}, .target_ratio = 20},
      {.name = batch_name(place::cpu, batch) + "/eigen", .data = batch,
       .against = {rival::eigen_jacobi_loop}, .target_ratio = 4},
      {.name = batch_name(place::serial, batch), .data = batch, .where = place::serial},
      {.name = concat("eigh/cpu/jacobi/", n / 2, "/f64"), .data = {.rows = n / 2, .cols = n / 2, .is_symmetric = true},
       .timed = operation::jacobi_eigh},
  });
  // clang-format on
}

void add_gpu_rows(std::vector<row>& rows, bool is_quick) {
  using enum place;
  const index_t middle = is_quick ? 512 : 2048;
  const index_t tall = is_quick ? 10'000 : 100'000;
  const auto name = [](const char* method, index_t n) { return concat("svd/gpu/", method, '/', n, "/f64"); };

  // clang-format off
  rows.push_back({.name = name("automatic", middle / 2) + "/from_host", .data = {middle / 2, middle / 2},
                  .where = gpu_from_host});
  for (const index_t n : {middle / 2, middle, 2 * middle}) {
    rows.push_back({.name = name("automatic", n), .data = {n, n}, .where = gpu,
                    .against = {rival::gesvdp}, .target_ratio = 2, .target_workspace = copies});
    rows.push_back({.name = name("automatic", n) + "/condition_1e8", .data = {.rows = n, .cols = n, .condition = 1e8},
                    .where = gpu, .against = {rival::gesvdp}, .target_ratio = 1.3, .target_workspace = copies});
  }
  for (const index_t n : {middle, 2 * middle}) {
    rows.push_back({.name = name("bidiagonalize", n), .data = {n, n}, .where = gpu, .timed = operation::bidiagonalize,
                    .against = {rival::gebrd}, .target_ratio = 1});
    rows.push_back({.name = name("bidiagonalize", n) + "/factors", .data = {n, n}, .where = gpu,
                    .timed = operation::bidiagonalize_with_factors,
                    .against = {rival::gebrd_and_orgbr}, .target_ratio = 1});
  }
  rows.insert(rows.end(), {
      {.name = concat("svd/gpu/automatic/", tall, "x256/f64"), .data = {tall, 256}, .where = gpu,
       .against = {rival::gesvdp}, .target_ratio = 2, .target_workspace = copies},
      {.name = concat("svd/gpu/automatic/", middle, "/f32"), .data = {middle, middle, 1, scalar::f32}, .where = gpu,
       .target_workspace = copies},
      {.name = name("jacobi", middle), .data = {middle, middle}, .where = gpu, .options = {.method = svd_method::jacobi},
       .against = {rival::gesvdj}, .target_ratio = 1, .target_workspace = copies},
      {.name = name("bidiagonal", middle), .data = {middle, middle}, .where = gpu,
       .options = {.method = svd_method::bidiagonal}, .target_workspace = copies},
  });
  // clang-format on
}

void add_gpu_batches(std::vector<row>& rows, index_t shrinking) {
  const auto add = [&](index_t count, index_t side, const std::vector<rival>& against,
                       std::optional<double> target) {
    const problem_spec batch = float_batch(count / shrinking, side);
    rows.push_back({.name = batch_name(place::gpu, batch),
                    .data = batch,
                    .where = place::gpu,
                    .against = against,
                    .target_ratio = target});
  };
  add(1'000'000, 4, {rival::gesvdj_batched}, 10);
  add(100'000, 8, {rival::gesvdj_batched}, 10);
  add(10'000, 32, {rival::gesvdj_batched}, 2);
  add(2000, 64, {rival::torch}, 50);
  rows.back().peer_sample = 200;
  add(500, 128, {}, std::nullopt);
}

void add_classics(std::vector<row>& rows, place where) {
  const auto name = [=](const char* method, index_t n) {
    return concat("classics/", folder_of(where), '/', method, '/', n, "/f64");
  };
  const auto plan = [](index_t n) { return n < 2048 ? brief_runs : single_run; };
  for (index_t n = 2; n <= 4096; n *= 2) {
    rows.push_back({.name = name("orderings", n),
                    .data = {n, n},
                    .where = where,
                    .options = {.method = svd_method::jacobi},
                    .plan = plan(n),
                    .is_default = false,
                    .compares_orderings = true});
  }
  for (index_t n = 16; n <= 1024; n *= 4) {
    rows.push_back({.name = name("two_sided", n),
                    .data = {n, n},
                    .where = where,
                    .options = {.method = svd_method::two_sided},
                    .plan = plan(n),
                    .is_default = false});
  }
  const index_t side = on_gpu(where) ? 7129 : 1024;
  rows.push_back({.name = name("jacobi_eigh", side),
                  .data = {.rows = side, .cols = side, .is_symmetric = true},
                  .where = where,
                  .timed = operation::jacobi_eigh,
                  .plan = single_run,
                  .is_default = false});
}

void add_crossover(std::vector<row>& rows) {
  for (const index_t n : {16, 32, 64, 128, 256, 512, 1024}) {
    for (const place where : crossover_places)
      rows.push_back({.name = crossover_name("svd/square/side", where, n),
                      .data = {n, n},
                      .where = where,
                      .plan = brief_runs});
  }
}

void add_sweeps(std::vector<row>& rows, index_t shrinking) {
  const auto add = [&](const std::string& name, const problem_spec& data, place where, storage_order order) {
    rows.push_back({.name = name,
                    .data = data,
                    .where = where,
                    .plan = brief_runs,
                    .order = order,
                    .is_default = false});
  };
  const auto add_size = [&](const char* series, const problem_spec& data) {
    for (const storage_order order : sweep_orders) {
      for (const place where : sweep_places)
        add(sweep_name(series, order, where, data.cols), data, where, order);
    }
  };
  for (const index_t n : {8, 9, 16, 17, 32, 33, 48, 64, 65, 100, 128, 129, 256, 257, 512, 513, 1024, 1025}) {
    if (n * shrinking < 3000) add_size("svd/square/side", {n, n});
  }
  for (const index_t n : {2, 3, 4, 5, 8, 9, 12, 16, 17, 24, 32, 33, 48, 64})
    add_size("svd/batch/side", float_batch(2'000'000 / shrinking / (n * n), n));
  for (const index_t height : {20'000 / shrinking, 200'000 / shrinking}) {
    for (const place where : sweep_places)
      add(growth_name("svd/64_columns", where, height), {height, 64}, where, column_major);
  }
}

}  // namespace

const char* name_of(rival peer) {
  switch (peer) {
    case rival::gesdd:
      return "LAPACK gesdd";
    case rival::gejsv:
      return "LAPACK gejsv";
    case rival::numpy:
      return "NumPy";
    case rival::torch:
      return "PyTorch";
    case rival::eigen_bdcsvd:
      return "Eigen BDCSVD";
    case rival::eigen_jacobi_loop:
      return "Eigen JacobiSVD";
    case rival::gesvdp:
      return "cuSOLVER gesvdp";
    case rival::gesvdj:
      return "cuSOLVER gesvdj";
    case rival::gesvdj_batched:
      return "cuSOLVER gesvdjBatched";
    case rival::gebrd:
      return "cuSOLVER gebrd";
    case rival::gebrd_and_orgbr:
      return "cuSOLVER gebrd, orgbr";
    case rival::syevd:
      return "cuSOLVER syevd";
    case rival::syev_batched:
      return "cuSOLVER syevBatched";
    case rival::lapack_syevd:
      return "LAPACK syevd";
    case rival::torch_eigh:
      return "PyTorch eigh";
    case rival::eigen_fixed_size:
      return "Eigen";
  }
  return "";
}

std::vector<row> all_rows(bool is_quick) {
  const index_t shrinking = is_quick ? 10 : 1;
  std::vector<row> rows;
  add_cpu_rows(rows, is_quick);
  add_gpu_rows(rows, is_quick);
  add_gpu_batches(rows, shrinking);
  if (is_quick) {
    for (row& job : rows) job.plan = quick_runs;
  } else {
    add_crossover(rows);
    add_classics(rows, place::cpu);
    add_classics(rows, place::gpu);
  }
  add_sweeps(rows, shrinking);
  std::ranges::copy(solver_rows(is_quick), std::back_inserter(rows));
  return rows;
}

}  // namespace paraxis::bench::svd_family
