#include "tridiag_command.hpp"

#include <memory>
#include <optional>

#include "matrix_file.hpp"
#include "matrix_report.hpp"
#include "open_table.hpp"
#include "reduction_fit.hpp"
#include "symmetric_input.hpp"

namespace cli {
namespace {

struct tridiag_settings : matrix_settings {
  std::optional<std::string> q;
  bool check = false;
};

flag_group tridiag_flags(tridiag_settings& settings) {
  return {"Tridiagonal form",
          {text_flag("--q", "OUT", "Write the factor Q to a .csv or .npy file", settings.q),
           check_flag(settings.check)}};
}

void run_tridiag(const tridiag_settings& settings) {
  refuse_missing_rule(settings.table, "tridiag");
  note_unused_seed(settings.backend);
  matrix_file q_file("--q", settings.q);
  start_backend(settings.backend);

  const dataset data = load_dataset(settings.table, settings.backend);
  q_file.require_format_for(data.values);
  require_symmetric_layout(data, paraxis::triangle::both, "; tridiag needs both triangles of the matrix");
  const reduction_result result =
      fit_tridiag(data, settings.q || settings.check, settings.backend, settings.check);

  q_file.write(result.v, "Q", symmetric_labels(data.part));
  print_matrix_result(
      settings, data, result, {{"diagonal", result.diagonal}, {"off_diagonal", result.off_diagonal}},
      sentence("Tridiagonal form of ", describe_matrix(data), "\n\n",
               value_table(numbered("", std::ssize(result.diagonal)),
                           {{"Diagonal", result.diagonal}, {"Off-diagonal", result.off_diagonal}})));
  q_file.commit();
}

}  // namespace

command tridiag_command() {
  const auto settings = std::make_shared<tridiag_settings>();
  settings->table.expected = contents::real_or_complex_matrix;
  return {"tridiag",
          "Householder reduction of a symmetric or Hermitian matrix to tridiagonal form: A = Q T Q'",
          "  paraxis tridiag covariances.csv --check\n"
          "  paraxis tridiag hermitian.npy --q q.npy --json",
          matrix_flags(tridiag_flags(*settings), *settings), [settings] { run_tridiag(*settings); }};
}

}  // namespace cli
