#pragma once

#include <Eigen/Core>
#include <optional>
#include <paraxis/cluster_counts.hpp>
#include <paraxis/io/model_file.hpp>
#include <vector>

#include "centroid_file.hpp"
#include "kmeans_flags.hpp"
#include "model_step.hpp"
#include "table_stream.hpp"

// The only code that instantiates `paraxis::kmeans`, which is slow to compile.
namespace cli {

/// How well the clusters match the classes of `--truth`.
struct agreement {
  index_t classes;
  double accuracy;
  double adjusted_rand;
};

/// A fitted model, free of its scalar type and back end.
struct kmeans_result {
  std::vector<std::vector<double>> centroids;  ///< In the table's units.
  std::vector<index_t> sizes;
  std::vector<double> weights;
  std::vector<int> labels;
  double inertia = 0;
  index_t iterations = 0;
  bool converged = false;
  std::optional<agreement> truth;
  std::vector<paraxis::cluster_count_score> table;  ///< For a range of k. The rest describes the best.
  std::vector<paraxis::warning> warnings;
  double fit_seconds = 0;
  paraxis::io::model_file model;  ///< For `--save`: any scaler, and then the clusters.
};

/// The library's checks that need no data.
void check_kmeans_options(const paraxis::kmeans_options& options);

kmeans_result fit_kmeans(const dataset& data, const kmeans_settings& settings, cluster_counts counts,
                         const std::optional<centroid_file>& start);

/// The result always has its model, and no `truth`. It has this rank's labels only if they are capped.
kmeans_result fit_kmeans(table_stream& stream, const kmeans_settings& settings, index_t clusters,
                         const std::optional<centroid_file>& start);

/// From the rows of each class that have each label.
agreement agreement_of(const Eigen::MatrixX<index_t>& counts);

model_step load_kmeans(const paraxis::io::model_file& file, const backend_settings& backend);
model_step load_minmax_scaler(const paraxis::io::model_file& file, const backend_settings& backend);
model_step load_standard_scaler(const paraxis::io::model_file& file, const backend_settings& backend);

}  // namespace cli
