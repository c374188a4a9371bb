#pragma once

#include <functional>
#include <optional>
#include <paraxis/eigh.hpp>
#include <paraxis/io/model_file.hpp>
#include <paraxis/svd.hpp>
#include <vector>

#include "backend.hpp"
#include "model_step.hpp"
#include "residual_report.hpp"
#include "table_stream.hpp"

// The only code that instantiates the library's decompositions. They are slow to compile, and share most of
// their kernels.
namespace cli {

/// What `--check` measures.
struct accuracy {
  double residual = 0;
  double orthogonality = 0;
};

struct jacobi_report {
  int sweeps = 0;
  double off_norm = 0;
};

/// What the matrix commands' results have in common. A part is unset if it was not computed.
struct matrix_result {
  double fit_seconds = 0;
  std::vector<paraxis::warning> warnings;
  std::optional<any_matrix> u;
  std::optional<any_matrix> v;
  std::optional<jacobi_report> jacobi;
  std::optional<accuracy> check;
  residual_report leading;
  paraxis::io::model_file model;
};

/// What can be made of an SVD's factors.
enum class svd_product { pseudo_inverse, approximation, null_space, left_null_space };

struct svd_result : matrix_result {
  std::vector<double> singular_values;
  std::optional<index_t> rank;
  std::optional<double> condition_number;
  paraxis::svd_method method = paraxis::svd_method::automatic;
  /// Needs the vectors. The approximation is of all the kept values. Unset for a table in pieces.
  std::function<any_matrix(svd_product)> make;
};

/// The eigenvectors are `v`.
struct eigh_result : matrix_result {
  std::vector<double> eigenvalues;
  paraxis::eigh_method method = paraxis::eigh_method::automatic;
};

struct lstsq_result : matrix_result {
  std::vector<double> coefficients;
  index_t rank = 0;
  double residual_norm = 0;
};

/// The library's checks that need no data.
void check_svd_options(const paraxis::svd_options& options);
void check_eigh_options(const paraxis::eigh_options& options);

// A check or a model needs the vectors or factors to be asked for too. A check needs a dense table.
svd_result fit_svd(const dataset& data, paraxis::svd_options options, const backend_settings& backend,
                   bool with_check, bool with_model);
/// Holds this rank's rows, and gives its rows of U.
svd_result fit_svd(table_stream& stream, paraxis::svd_options options, const backend_settings& backend);
eigh_result fit_eigh(const dataset& data, paraxis::eigh_options options, const backend_settings& backend,
                     bool with_check, bool with_model);

lstsq_result fit_lstsq(const dataset& data, bool with_intercept, std::optional<double> rank_tolerance,
                       const backend_settings& backend);

// Each multiplies rows by V, which gives their coordinates along its columns.
model_step load_svd(const paraxis::io::model_file& file, const backend_settings& backend);
model_step load_eigh(const paraxis::io::model_file& file, const backend_settings& backend);

}  // namespace cli
