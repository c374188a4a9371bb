#include "eigh_command.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "leading_flags.hpp"
#include "matrix_file.hpp"
#include "matrix_report.hpp"
#include "model_output.hpp"
#include "open_table.hpp"

namespace cli {
namespace {

using paraxis::eigh_method;
using paraxis::triangle;

struct eigh_settings : matrix_settings {
  paraxis::eigh_options options;
  jacobi_settings jacobi;
  leading_settings leading;
  std::optional<std::string> vectors;
  std::optional<std::string> save;
  bool check = false;
};

flag_group eigh_flags(eigh_settings& settings) {
  return {
      "Eigenvalues",
      {choice_flag<eigh_method>(
           "--method", "jacobi keeps tiny eigenvalues; lanczos needs --components", settings.options.method,
           {eigh_method::automatic, eigh_method::jacobi, eigh_method::tridiagonal, eigh_method::lanczos}),
       number_flag<index_t>("--components", "K", "Keep the K largest eigenvalues (default: all)",
                            settings.options.components, 1),
       choice_flag<triangle>("--triangle", "Read only this half of the matrix (default: both)",
                             settings.options.triangle, {triangle::both, triangle::lower, triangle::upper}),
       ordering_flag(settings.jacobi), max_sweeps_flag(settings.jacobi),
       text_flag("--vectors", "OUT", "Write the eigenvectors to a .csv or .npy file", settings.vectors),
       save_flag(settings.save), check_flag(settings.check)}};
}

/// A triangle without its diagonal has a blank row and a blank column, and what is left of it looks whole.
void require_diagonal(const selection& part) {
  const paraxis::io::table& table = part.table();
  for (index_t column = 0; column < table.cols(); ++column) {
    if (table.kind(column) == paraxis::io::column_kind::empty && part.would_use_numbers_in(column)) {
      refuse("column ", quote(table.name(column)),
             " is blank, but a triangle includes its diagonal; fill that in, ",
             "or if the column is not part of the matrix, pass --drop ", column + 1);
    }
  }
}

void require_square(const selection& part) {
  if (part.rows() == part.variables()) return;
  const char* hint = "";
  if (part.variables() == part.rows() + 1)
    hint = "; if a column of numbers labels the rows, leave it out with --drop";
  if (part.rows() == part.variables() + 1)
    hint = "; if the first row labels the columns, pass --header, and for any other extra row --drop-rows";
  refuse("a symmetric matrix is square, but this one has ", count_of(part.rows(), "row"), " and ",
         count_of(part.variables(), "column"), hint);
}

/// Columns in another order than the rows can still be symmetric, with other eigenvalues.
void require_same_order(const selection& part) {
  const std::vector<std::string> columns = part.variable_names();
  std::vector<std::string> rows = part.row_labels();
  if (rows.empty()) rows = numbered("", part.rows());
  const auto [row, column] = std::mismatch(rows.begin(), rows.end(), columns.begin());
  if (row == rows.end() || !std::is_permutation(row, rows.end(), column)) return;
  refuse("the rows and columns are in different orders: row ", quote(*row), " meets column ", quote(*column),
         " on the diagonal; give the columns in the rows' order with --columns");
}

/// The general advice on a missing cell would spoil the symmetry.
void require_cells_of(triangle read, const dataset& data) {
  const auto check = [&](index_t row, index_t col, double value) {
    if (!std::isnan(value) || (read == triangle::lower && row < col) ||
        (read == triangle::upper && row > col))
      return;
    refuse(data.part.locate(row, col), ": the value is missing",
           read == triangle::both ? "; eigh needs both triangles of the matrix, or --triangle lower or upper"
                                  : "; it lies in the half that --triangle names");
  };
  if (data.sparse) return std::visit([&](const auto& matrix) { matrix.for_each(check); }, *data.sparse);
  if (is_complex(data.values)) return;
  const auto scan = [&](const auto& matrix) {
    for (index_t row = 0; row < matrix.view.rows(); ++row) {
      for (index_t col = 0; col < matrix.view.cols(); ++col) check(row, col, matrix.view(row, col));
    }
  };
  visit_real(scan, data.values);
}

paraxis::eigh_options options_of(const eigh_settings& settings) {
  paraxis::eigh_options options = settings.options;
  options.vectors = settings.vectors || settings.save || settings.check;
  const bool sweeps = options.method == eigh_method::jacobi;
  settings.jacobi.apply_to(options, sweeps);
  settings.leading.apply_to(options, sweeps);
  if (!options.components || !may_iterate(options)) note_unused_seed(settings.backend);
  check_eigh_options(options);
  return options;
}

void run_eigh(const eigh_settings& settings) {
  if (settings.table.missing != missing_rule::refuse)
    refuse("--missing ", name_of(settings.table.missing), " would spoil the symmetry that eigh needs");
  if (settings.check && settings.options.triangle != triangle::both)
    refuse("--check compares the result with the whole matrix, so it cannot go with --triangle");
  const paraxis::eigh_options options = options_of(settings);
  matrix_file vectors_file("--vectors", settings.vectors);
  model_output model_file(settings.save);
  start_backend(settings.backend);

  dataset data = load_dataset(settings.table, settings.backend);
  vectors_file.require_format_for(data.values);
  if (options.triangle != triangle::both) require_diagonal(data.part);
  require_square(data.part);
  require_same_order(data.part);
  require_cells_of(options.triangle, data);
  if (options.triangle != triangle::both) data.make_dense("--triangle");
  if (settings.check) data.make_dense("--check");
  suit_method(data, options, !options.components);
  const eigh_result result =
      fit_eigh(data, options, settings.backend, settings.check, model_file.is_wanted());

  const std::vector<std::string> row_labels = data.part.row_labels();
  vectors_file.write(result.v, "V", row_labels.empty() ? data.part.variable_labels() : row_labels);
  model_file.write(result.model, data, settings.table.missing);
  print_matrix_result(
      settings, data, result, {{"eigenvalues", result.eigenvalues}, {"method", spelling_of(result.method)}},
      sentence(
          "Eigenvalues of ", describe_matrix(data), "\n\n",
          value_table(numbered("", std::ssize(result.eigenvalues)), {{"Eigenvalue", result.eigenvalues}})));
  vectors_file.commit();
  model_file.commit();
}

}  // namespace

command eigh_command() {
  const auto settings = std::make_shared<eigh_settings>();
  settings->table.expected = contents::real_or_complex_matrix;
  settings->table.reads_sparse = true;
  std::vector<flag_group> groups = matrix_flags(eigh_flags(*settings), *settings);
  groups.insert(groups.begin() + 1, lanczos_flags(settings->leading));
  return {"eigh", "Eigenvalues and eigenvectors of a symmetric or Hermitian matrix",
          "  paraxis eigh correlations.csv --vectors vectors.csv\n"
          "  paraxis eigh stiffness.npy --method jacobi --check --json\n"
          "  paraxis eigh graph.mtx --components 10",
          std::move(groups), [settings] { run_eigh(*settings); }};
}

}  // namespace cli
