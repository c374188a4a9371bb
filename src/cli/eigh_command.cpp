#include "eigh_command.hpp"

#include <memory>
#include <optional>
#include <utility>

#include "leading_flags.hpp"
#include "matrix_file.hpp"
#include "matrix_report.hpp"
#include "model_output.hpp"
#include "open_table.hpp"
#include "symmetric_input.hpp"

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
  refuse_missing_rule(settings.table, "eigh");
  if (settings.check && settings.options.triangle != triangle::both)
    refuse("--check compares the result with the whole matrix, so it cannot go with --triangle");
  const paraxis::eigh_options options = options_of(settings);
  matrix_file vectors_file("--vectors", settings.vectors);
  model_output model_file(settings.save);
  start_backend(settings.backend);

  dataset data = load_dataset(settings.table, settings.backend);
  vectors_file.require_format_for(data.values);
  require_symmetric_layout(data, options.triangle,
                           options.triangle == triangle::both
                               ? "; eigh needs both triangles of the matrix, or --triangle lower or upper"
                               : "; it lies in the half that --triangle names");
  if (options.triangle != triangle::both) data.make_dense("--triangle");
  if (settings.check) data.make_dense("--check");
  suit_method(data, options, !options.components);
  const eigh_result result =
      fit_eigh(data, options, settings.backend, settings.check, model_file.is_wanted());

  vectors_file.write(result.v, "V", symmetric_labels(data.part));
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
