#include "series.hpp"
#include "svd/rows.hpp"

namespace paraxis::bench::svd_family {
namespace {

/// Some of these take a second a call, and their answers several more to judge.
constexpr schedule few_runs{
    .rest_seconds = 0.05, .warm_up_seconds = 0.02, .timed_seconds = 0.1, .most_seconds = 1};

std::string name_of(const char* job, place where, const problem_spec& spec) {
  return concat("solvers/", folder_of(where), '/', job, '/',
                spec.count > 1 ? short_count(spec.count) + "x" : "", spec.rows,
                spec.type == scalar::f32 ? "/f32" : "/f64", spec.condition ? "/falling" : "");
}

/// A random matrix, and a covariance matrix whose eigenvalues fall a millionfold.
void add_eigh(std::vector<row>& rows, place where, problem_spec spec, const std::vector<rival>& against,
              double target) {
  spec.is_symmetric = true;
  for (const std::optional<double> condition : {std::optional<double>(), std::optional(1e6)}) {
    spec.condition = condition;
    rows.push_back({.name = name_of("eigh", where, spec),
                    .data = spec,
                    .where = where,
                    .timed = operation::eigh,
                    .against = against,
                    .target_ratio = target});
    if (spec.count == 1 && spec.rows >= 1024) rows.back().target_workspace = 8;
  }
}

void add_single_matrices(std::vector<row>& rows, index_t largest) {
  using enum place;
  for (const scalar type : {scalar::f64, scalar::f32}) {
    for (index_t n = 256; n <= largest; n *= 2)
      add_eigh(rows, gpu, {n, n, 1, type}, {rival::syevd}, n < 1024 ? 1.5 : 2);
    for (const index_t n : {largest / 8, largest / 2})
      add_eigh(rows, cpu, {n, n, 1, type}, {rival::torch_eigh, rival::lapack_syevd}, 1.5);
  }
  for (const index_t n : {largest / 4, largest / 2}) {
    for (const std::optional<double> condition : {std::optional<double>(), std::optional(1e3)}) {
      const problem_spec spec{.rows = n, .cols = n, .condition = condition};
      rows.push_back({.name = name_of("svd", gpu, spec),
                      .data = spec,
                      .where = gpu,
                      .against = {rival::gesvdp},
                      .target_ratio = 4});
    }
  }
  const problem_spec floats{largest / 4, largest / 4, 1, scalar::f32};
  rows.push_back({.name = name_of("svd", gpu, floats), .data = floats, .where = gpu, .target_workspace = 8});
  for (const index_t n : {largest / 8, largest / 4, largest / 2}) {
    rows.push_back({.name = name_of("bidiagonalize", gpu, {n, n}),
                    .data = {n, n},
                    .where = gpu,
                    .timed = operation::bidiagonalize_with_factors,
                    .against = {rival::gebrd_and_orgbr},
                    .target_ratio = 2.5});
  }
}

void add_batches(std::vector<row>& rows, index_t shrinking) {
  const std::pair<index_t, index_t> batches[] = {{20'000, 16}, {4096, 32}, {2048, 64}, {1024, 128},
                                                 {256, 256},   {640, 512}, {60, 1024}};
  for (const auto& [count, side] : batches)
    add_eigh(rows, place::gpu, {side, side, count / shrinking, scalar::f32}, {rival::syev_batched},
             side <= 32 ? 2 : 4);
}

void add_tiny_matrices(std::vector<row>& rows, index_t shrinking) {
  const auto add = [&](const char* job, place where, const problem_spec& spec, operation timed) -> row& {
    return rows.emplace_back(
        row{.name = name_of(job, where, spec), .data = spec, .where = where, .timed = timed});
  };
  const index_t many = 1'000'000 / shrinking;
  add("eigh", place::gpu, {3, 3, many, scalar::f32, true}, operation::eigh).target_seconds = 0.3e-3;
  add("svd", place::gpu, {4, 4, many, scalar::f32}, operation::svd).target_seconds = 0.5e-3;
  for (const bool is_symmetric : {true, false}) {
    row& loop = add(is_symmetric ? "fixed_eigh" : "fixed_svd", place::serial,
                    {3, 3, many / 10, scalar::f32, is_symmetric}, operation::fixed_size);
    loop.against = {rival::eigen_fixed_size};
    loop.target_ratio = 1.5;
  }
}

}  // namespace

std::vector<row> solver_rows(bool is_quick) {
  std::vector<row> rows;
  add_single_matrices(rows, is_quick ? 1024 : 8192);
  add_batches(rows, is_quick ? 20 : 1);
  add_tiny_matrices(rows, is_quick ? 10 : 1);
  for (row& job : rows) job.plan = is_quick ? quick_runs : few_runs;
  return rows;
}

}  // namespace paraxis::bench::svd_family
