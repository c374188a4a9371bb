#pragma once

#include <array>
#include <functional>
#include <optional>
#include <paraxis/io/model_file.hpp>
#include <paraxis/pca.hpp>
#include <paraxis/stats.hpp>
#include <vector>

#include "backend.hpp"
#include "model_step.hpp"
#include "residual_report.hpp"
#include "table_stream.hpp"

// The only code that instantiates `paraxis::pca`, which is slow to compile.
namespace cli {

/// A fitted model, free of its scalar type and back end.
struct pca_result {
  std::vector<double> mean;
  std::vector<double> scale;
  std::vector<double> variances;
  std::vector<double> variance_ratio;
  std::vector<std::vector<double>> components;
  std::optional<index_t> rank;
  paraxis::pca_method method = paraxis::pca_method::automatic;
  std::vector<paraxis::warning> warnings;
  residual_report accuracy;
  double fit_seconds = 0;
  std::optional<any_matrix> loadings;  ///< The components, an axis a column.
  std::optional<any_matrix> scores;
  /// Of the fitted and then the supplementary variables, with every kept axis.
  std::optional<any_matrix> correlations;
  std::optional<paraxis::pca_interpretation> interpretation;
  paraxis::io::model_file model;  ///< Empty unless it was asked for.
};

/// What to make of a model, once it is fitted.
struct pca_extras {
  bool scores = false;
  bool model = false;
  bool interpretation = false;
  bool correlations = false;
  /// Says how to interpret it. The last two need this.
  std::function<paraxis::interpret_options(const pca_result&)> plan{};
};

/// Five, or as many as the plane of `--axes` needs.
index_t axes_to_interpret(const std::optional<std::array<index_t, 2>>& plane);

void require_axes(const std::optional<std::array<index_t, 2>>& plane, index_t available);

/// The library's checks that need no data.
void check_pca_options(const paraxis::pca_options& options);

pca_result fit_pca(const dataset& data, paraxis::pca_options options, const backend_settings& backend,
                   const pca_extras& extras);

/// The result always has its model.
pca_result fit_pca(table_stream& stream, paraxis::pca_options options, const backend_settings& backend);

model_step load_pca(const paraxis::io::model_file& file, const backend_settings& backend);

}  // namespace cli
