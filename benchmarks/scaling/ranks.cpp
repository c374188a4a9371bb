// Times a fit on one-thread ranks whose rows are in memory, which the paraxis program's time would not show.
//
//   mpirun paraxis_bench_ranks pca TABLE.npy
//   mpirun paraxis_bench_ranks kmeans TABLE.npy START.npy STEPS

#include <iostream>
#include <limits>
#include <nlohmann/json.hpp>
#include <paraxis/backend/distributed.hpp>
#include <paraxis/io/read.hpp>
#include <paraxis/kmeans.hpp>
#include <paraxis/pca.hpp>
#include <string>
#include <vector>

#include "timing.hpp"

namespace paraxis::bench {
namespace {

using backend = distributed<serial_backend>;
using table = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// By runs alone, so that all ranks make as many.
constexpr schedule seven_runs{.warm_up_seconds = 0,
                              .timed_runs = 7,
                              .timed_seconds = 0,
                              .most_seconds = std::numeric_limits<double>::infinity()};

table read_part(const std::string& path, int part, int parts) {
  const auto file = io::read_table(path).numbers<float>();
  const index_t first = file.view.rows() * part / parts;
  auto own = detail::eigen_matrix<table>(file.view.rows() * (part + 1) / parts - first, file.view.cols());
  own = table::Map(&file.view(first, 0), own.rows(), own.cols());
  return own;
}

nlohmann::json rows_of(const Eigen::MatrixXf& matrix) {
  nlohmann::json rows;
  for (const auto& row : matrix.rowwise()) rows.push_back(std::vector<float>(row.begin(), row.end()));
  return rows;
}

nlohmann::json run(const backend& ranks, const std::vector<std::string>& arguments) {
  const table x = read_part(arguments.at(2), ranks.rank(), ranks.size());
  const auto time = [&](auto& model) {
    return median_seconds([&] { model.fit(x); }, seven_runs, [] { MPI_Barrier(MPI_COMM_WORLD); });
  };
  if (arguments.at(1) == "pca") {
    pca<float, backend> model({}, ranks);
    const double seconds = time(model);
    return {{"fit_seconds", seconds},
            {"variances", rows_of(model.variances().transpose()).front()},
            {"components", rows_of(model.components())}};
  }
  const table start = read_part(arguments.at(3), 0, 1);
  kmeans<float, backend> model({.clusters = start.rows(),
                                .initial_centroids = start,
                                .max_iterations = std::stoi(arguments.at(4)),
                                .tol = 0},
                               ranks);
  const double seconds = time(model);
  return {{"fit_seconds", seconds}, {"centroids", rows_of(model.centroids())}};
}

}  // namespace
}  // namespace paraxis::bench

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const paraxis::bench::backend ranks(MPI_COMM_WORLD);
  const nlohmann::json result = paraxis::bench::run(ranks, {argv, argv + argc});
  if (ranks.rank() == 0) std::cout << result << '\n';
  MPI_Finalize();
}
