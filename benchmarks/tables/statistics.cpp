#include <cmath>
#include <paraxis/device_matrix.hpp>
#include <paraxis/stats.hpp>
#include <stdexcept>

#include "comparison.hpp"
#include "families.hpp"
#include "machine.hpp"
#include "report.hpp"

namespace paraxis::bench::stats_family {
namespace {

using detail::concat;
using table = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr schedule long_runs{.warm_up_runs = 1, .timed_runs = 3};

/// Correlated columns: bell-shaped, skewed, far from zero, and of whole numbers with many ties.
table draw_table(index_t rows, index_t cols) {
  auto x = detail::eigen_matrix<table>(rows, cols);
#pragma omp parallel for
  for (index_t row = 0; row < rows; ++row) {
    const double common = detail::signed_uniform(1, row);
    for (index_t col = 0; col < cols; ++col) {
      const double bell =
          common + detail::signed_uniform(2, row * cols + col) + detail::signed_uniform(3, row * cols + col);
      const std::array forms{bell, std::exp(bell), 1000 + bell, std::round(20 * bell)};
      x(row, col) = forms[col % 4];
    }
  }
  return x;
}

/// Against the peer's figures, which start at `first`.
double checked_gap(const column_statistics& found, const std::vector<std::string>& reply, std::size_t first) {
  Eigen::MatrixXd ours(found.mean.size(), 7 + found.mean.size());
  ours << found.mean, found.deviation, found.minimum, found.lower_quartile, found.median,
      found.upper_quartile, found.maximum, found.correlation;
  double gap = 0;
  for (const double value : ours.reshaped()) {
    const double off = std::abs(value - std::stod(reply.at(first++))) / std::max(std::abs(value), 1.0);
    if (!(off <= 1e-11)) throw std::runtime_error(concat("wrong answer: a figure is off by ", off));
    gap = std::max(gap, off);
  }
  return gap;
}

template <class Backend>
outcome describe_row(const peer_process& python, const Backend& backend, index_t rows, index_t cols) {
  constexpr bool is_gpu = detail::kernels_of<Backend>::on_device;
  const table x = draw_table(rows, cols);
  column_statistics found;
  const double bytes = fresh_peak_bytes([&] { found = describe(backend, x); }).value_or(0);
  comparison result{.seconds = median_seconds([&] { found = describe(backend, x); }, long_runs),
                    .target = "3x"};
  const auto reply = python.ask("tables.describe", python.share(std::span(x.data(), x.size())), cols,
                                all_threads(), argument_of(long_runs));
  result.error = checked_gap(found, reply, 4);
  if constexpr (is_gpu) {
    const device_matrix<double> resident(x);
    const double seconds = median_seconds([&] { found = describe(backend, resident); });
    result.error = std::max(result.error, checked_gap(found, reply, 4));
    result.notes = concat("from host memory; resident ", fixed(1e3 * seconds, 1), " ms; ", reply.at(3));
  } else {
    result.notes = concat("extra memory ", fixed(bytes / 1e6, 0), " MB; ", reply.at(3));
  }
  const peer_run peer{std::stod(reply.at(0)), 0, reply.at(1), reply.at(2)};
  result.peer = peer;
  result.gb_per_second = detail::bytes_of<double>(rows, cols) / result.seconds / 1e9;
  result.verdict = peer.handicap.empty() ? yes_or_no(peer.seconds >= 3 * result.seconds) : "void";
  return outcome_of(result);
}

}  // namespace

std::vector<runnable_row> runnable_rows(const peer_process& python) {
  const auto row_on = [&python](auto backend) {
    return [&python, backend] { return describe_row(python, backend, 5'000'000, 100); };
  };
  std::vector<runnable_row> rows{
      {"stats/cpu/5000000x100", false, row_on(openmp_backend{.threads = all_threads()})}};
#ifdef PARAXIS_BENCH_CUDA
  rows.push_back({"stats/gpu/5000000x100", true, row_on(cuda_backend{})});
#endif
  return rows;
}

}  // namespace paraxis::bench::stats_family
