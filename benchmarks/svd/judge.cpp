#include "svd/judge.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <paraxis/core/error.hpp>
#include <span>

#include "svd/native_eigen.hpp"

namespace paraxis::bench::svd_family {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Unlike std::max, it never loses a NaN.
double worse_of(double worst, double error) {
  return std::isnan(error) ? infinity : std::max(worst, error);
}

double orthogonality_loss(const double* q, index_t rows, index_t cols, multiplier multiply) {
  std::vector<double> gram(cols * cols);
  multiply({product::side::left, cols, cols, rows, q, q, gram.data()});
  for (index_t i = 0; i < cols; ++i) gram[i * cols + i] -= 1;
  double worst = 0;
  for (const double entry : gram) worst = worse_of(worst, std::abs(entry));
  return worst;
}

/// One matrix of a problem, and its part of the answer.
struct item {
  const double* a;
  const double* u;
  std::span<const double> diagonal;
  std::span<const double> superdiagonal;
  const double* v;
};

double relative_residual(const item& one, const problem_spec& spec, multiplier multiply) {
  const index_t rows = spec.rows;
  std::vector<double> um(rows * spec.rank());
  for (index_t col = 0; col < spec.rank(); ++col) {
    for (index_t i = col * rows; i < (col + 1) * rows; ++i) {
      um[i] = one.u[i] * one.diagonal[col];
      if (col > 0 && !one.superdiagonal.empty()) um[i] += one.u[i - rows] * one.superdiagonal[col - 1];
    }
  }
  std::vector<double> rebuilt(rows * spec.cols);
  multiply({product::side::right, rows, spec.cols, spec.rank(), um.data(), one.v, rebuilt.data()});

  double missed = 0;
  double whole = 0;
  for (std::size_t i = 0; i < rebuilt.size(); ++i) {
    missed += (one.a[i] - rebuilt[i]) * (one.a[i] - rebuilt[i]);
    whole += one.a[i] * one.a[i];
  }
  return std::sqrt(missed / whole);
}

double error_of_item(const item& one, const problem_spec& spec, multiplier multiply) {
  if (one.superdiagonal.empty()) {
    if (!std::is_sorted(one.diagonal.begin(), one.diagonal.end(), std::greater{})) return infinity;
    if (!spec.is_symmetric && one.diagonal.back() < 0) return infinity;
  }
  const double worst = worse_of(orthogonality_loss(one.u, spec.rows, spec.rank(), multiply),
                                relative_residual(one, spec, multiply));
  return spec.is_symmetric ? worst
                           : worse_of(worst, orthogonality_loss(one.v, spec.cols, spec.rank(), multiply));
}

}  // namespace

double error_of(const factors& answer, const problem& data, multiplier multiply) {
  const problem_spec& spec = data.spec;
  const std::vector<double>& v = spec.is_symmetric ? answer.u : answer.v;
  const index_t values = spec.rank() * spec.count;
  detail::require(std::ssize(answer.diagonal) == values && std::ssize(answer.u) == spec.rows * values &&
                      std::ssize(v) == spec.cols * values &&
                      (answer.superdiagonal.empty() || std::ssize(answer.superdiagonal) == values - 1),
                  "an answer's factors have the wrong sizes");

  const auto item_at = [&](index_t index) {
    const index_t first = index * spec.rank();
    return item{&data.entries[index * spec.rows * spec.cols], &answer.u[first * spec.rows],
                std::span(answer.diagonal).subspan(first, spec.rank()), answer.superdiagonal,
                &v[first * spec.cols]};
  };
  if (spec.count == 1) return error_of_item(item_at(0), spec, multiply);

  double worst = 0;
#pragma omp parallel for schedule(static) reduction(max : worst)
  for (index_t index = 0; index < spec.count; ++index) {
    worst = std::max(worst, error_of_item(item_at(index), spec, native::multiply));
  }
  return worst;
}

double error_bound(const problem_spec& spec) {
  const auto side = static_cast<double>(std::max(spec.rows, spec.cols));
  if (spec.type == scalar::f64) return 10 * side * std::numeric_limits<double>::epsilon();
  return std::min(10 * side, 30 * std::sqrt(side)) * std::numeric_limits<float>::epsilon();
}

}  // namespace paraxis::bench::svd_family
