#include "bidiag_command.hpp"

#include <memory>
#include <optional>

#include "matrix_file.hpp"
#include "matrix_report.hpp"
#include "open_table.hpp"
#include "reduction_fit.hpp"

namespace cli {
namespace {

struct bidiag_settings : matrix_settings {
  std::optional<std::string> u;
  std::optional<std::string> v;
  bool check = false;
};

flag_group bidiag_flags(bidiag_settings& settings) {
  return {"Bidiagonal form",
          {text_flag("--u", "OUT", "Write the left factor to a .csv or .npy file", settings.u),
           text_flag("--v", "OUT", "Write the right factor to a .csv or .npy file", settings.v),
           check_flag(settings.check)}};
}

std::string summarize(const dataset& data, const reduction_result& result) {
  return sentence("Bidiagonal form of ", describe_matrix(data), "\n\n",
                  value_table(numbered("", std::ssize(result.diagonal)),
                              {{"Diagonal", result.diagonal}, {"Superdiagonal", result.off_diagonal}}));
}

void run_bidiag(const bidiag_settings& settings) {
  note_unused_seed(settings.backend);
  matrix_file u_file("--u", settings.u);
  matrix_file v_file("--v", settings.v);
  start_backend(settings.backend);

  const dataset data = load_dataset(settings.table, settings.backend);
  u_file.require_format_for(data.values);
  v_file.require_format_for(data.values);
  const bool needs_factors = settings.u || settings.v || settings.check;
  const reduction_result result = fit_bidiag(data, needs_factors, settings.backend, settings.check);

  u_file.write(result.u, "U", data.part.row_labels());
  v_file.write(result.v, "V", data.part.variable_labels());
  print_matrix_result(settings, data, result,
                      {{"diagonal", result.diagonal}, {"superdiagonal", result.off_diagonal}},
                      summarize(data, result));
  u_file.commit();
  v_file.commit();
}

}  // namespace

command bidiag_command() {
  const auto settings = std::make_shared<bidiag_settings>();
  settings->table.expected = contents::real_or_complex_matrix;
  return {"bidiag", "Householder reduction of a matrix to bidiagonal form: A = U B V'",
          "  paraxis bidiag matrix.csv --check\n"
          "  paraxis bidiag matrix.npy --u u.npy --v v.npy --json",
          matrix_flags(bidiag_flags(*settings), *settings), [settings] { run_bidiag(*settings); }};
}

}  // namespace cli
