#include <cmath>
#include <memory>
#include <paraxis/device_matrix.hpp>
#include <paraxis/stats.hpp>
#include <stdexcept>

#include "backends.hpp"
#include "families.hpp"
#include "memory.hpp"
#include "series.hpp"

namespace paraxis::bench::stats_family {
namespace {

template <class T>
using table = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr index_t table_cols = 100;

struct row {
  std::string name;
  index_t rows = 0;
  scalar type = scalar::f64;
  place where = place::cpu;
  schedule plan{};
  bool has_peer = false;
  bool is_default = true;
};

/// NumPy's figures for one table, which serve each row on it.
struct reference {
  index_t rows = 0;
  scalar type = scalar::f64;
  bool is_timed = false;
  peer_run peer{};
  std::string notes{};
  std::vector<std::string> figures{};
};

/// Correlated columns: bell-shaped, skewed, far from zero, and of whole numbers with many ties.
template <class T>
table<T> draw_table(index_t rows) {
  auto x = detail::eigen_matrix<table<T>>(rows, table_cols);
#pragma omp parallel for
  for (index_t i = 0; i < rows; ++i) {
    const double common = detail::signed_uniform(1, i);
    for (index_t col = 0; col < table_cols; ++col) {
      const index_t entry = i * table_cols + col;
      const double bell = common + detail::signed_uniform(2, entry) + detail::signed_uniform(3, entry);
      const std::array forms{bell, std::exp(bell), 1000 + bell, std::round(20 * bell)};
      x(i, col) = static_cast<T>(forms[col % 4]);
    }
  }
  return x;
}

template <class T>
reference ask_numpy(const peer_process& python, const row& job, const table<T>& x) {
  const std::vector<std::string> reply =
      python.ask("tables.describe", python.share(std::span(x.data(), x.size())), table_cols,
                 numpy_name_of(job.type), all_threads(), job.has_peer ? argument_of(job.plan) : "");
  return {job.rows,     job.type,
          job.has_peer, {"NumPy", std::stod(reply.at(0)), std::nullopt, reply.at(1), reply.at(2)},
          reply.at(3),  {reply.begin() + 4, reply.end()}};
}

double checked_gap(const column_statistics& found, const std::vector<std::string>& figures) {
  Eigen::MatrixXd ours(found.mean.size(), 7 + found.mean.size());
  ours << found.mean, found.deviation, found.minimum, found.lower_quartile, found.median,
      found.upper_quartile, found.maximum, found.correlation;
  double gap = 0;
  std::size_t next = 0;
  for (const double value : ours.reshaped()) {
    const double off = std::abs(value - std::stod(figures.at(next++))) / std::max(std::abs(value), 1.0);
    if (!(off <= 1e-11)) throw std::runtime_error(concat("wrong answer: a figure is off by ", off));
    gap = std::max(gap, off);
  }
  return gap;
}

template <class T>
outcome describe_row(const peer_process& python, const row& job, reference& numpy) {
  const table<T> x = draw_table<T>(job.rows);
  column_statistics found;
  outcome result{.work = describe_work(job.type, static_cast<double>(job.rows), table_cols)};
  const auto time = [&](const auto& backend, const auto& values) {
    const auto call = [&] { found = describe(backend, values); };
    result.peak_bytes = peak_bytes_of(job.where, call);
    result.seconds = median_seconds(call, job.plan);
  };
  with_backend(job.where, [&]<class Backend>(const Backend& backend) {
    if constexpr (is_gpu<Backend>) {
      if (job.where != place::gpu_from_host) return time(backend, device_matrix<T>(x));
    }
    return time(backend, x);
  });

  if (numpy.rows != job.rows || numpy.type != job.type || (job.has_peer && !numpy.is_timed))
    numpy = ask_numpy(python, job, x);
  result.error = checked_gap(found, numpy.figures);
  if (job.has_peer) {
    result.target_ratio = 3;
    result.peers.push_back(numpy.peer);
    result.notes.push_back(numpy.notes);
  }
  return result;
}

std::vector<row> all_rows(const run_setup& setup) {
  using enum place;
  const index_t height = setup.is_quick ? 250'000 : 5'000'000;
  const std::string doubles = concat(height, 'x', table_cols);
  schedule plan = setup.plan();
  plan.warm_up_runs =
      0;  // The call that measures memory is one, and the peer first tries its ways on a sample.
  plan.warm_up_seconds = 0;
  plan.timed_runs = 3;
  std::vector<row> rows{{"stats/cpu/" + doubles, height, scalar::f64, cpu, plan, true},
                        {"stats/serial/" + doubles, height, scalar::f64, serial, plan},
                        {"stats/gpu/" + doubles, height, scalar::f64, gpu_from_host, plan, true},
                        {"stats/gpu/" + doubles + "/resident", height, scalar::f64, gpu, plan}};
  for (const place where : {gpu, gpu_slow_fp64}) {
    rows.push_back({"stats/" + placed_name(where, concat(height / 5, 'x', table_cols, "/f32")), height / 5,
                    scalar::f32, where, plan});
  }
  for (const index_t grown : {height / 50, height / 5}) {
    for (const place where : sweep_places)
      rows.push_back({growth_name("stats/100_columns", where, grown), grown, scalar::f64, where, brief_runs,
                      false, false});
  }
  return rows;
}

}  // namespace

std::vector<runnable_row> runnable_rows(const run_setup& setup) {
  const auto numpy = std::make_shared<reference>();
  std::vector<runnable_row> rows;
  for (const row& job : all_rows(setup)) {
    const auto measure = job.type == scalar::f32 ? describe_row<float> : describe_row<double>;
    rows.push_back({job.name, job.where, job.is_default,
                    [=, &python = setup.python] { return measure(python, job, *numpy); }});
  }
  return rows;
}

}  // namespace paraxis::bench::stats_family
