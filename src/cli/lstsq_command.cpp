#include "lstsq_command.hpp"

#include <iomanip>
#include <memory>
#include <optional>

#include "console.hpp"
#include "matrix_report.hpp"
#include "open_table.hpp"

namespace cli {
namespace {

struct lstsq_settings : matrix_settings {
  bool intercept = false;
  std::optional<double> rank_tolerance;
};

flag_group lstsq_flags(lstsq_settings& settings) {
  return {
      "Least squares",
      {text_flag("--target", "COLUMN", "The column to fit by the others (required)", settings.table.target),
       switch_flag("--intercept", "Fit a constant term too", settings.intercept),
       rank_tolerance_flag(settings.rank_tolerance)}};
}

std::string summarize(const selection& part, std::vector<std::string> terms, const lstsq_result& result) {
  for (std::string& term : terms) term = spoken(term);
  return sentence("Least-squares fit of ", printable(spoken(part.target_name())), " on ",
                  count_of(part.rows(), "row"), "; rank ", result.rank, " of ", terms.size(),
                  ", residual norm ", std::setprecision(7), result.residual_norm, "\n\n",
                  value_table(terms, {{"Coefficient", result.coefficients}}));
}

void run_lstsq(const lstsq_settings& settings) {
  if (!settings.table.target) refuse("lstsq needs --target COLUMN, the column to fit by the others");
  note_unused_seed(settings.backend);
  start_backend(settings.backend);

  const dataset data = load_dataset(settings.table, settings.backend);
  const lstsq_result result = fit_lstsq(data, settings.intercept, settings.rank_tolerance, settings.backend);

  std::vector<std::string> terms = data.part.variable_names();
  if (settings.intercept) terms.insert(terms.begin(), "(intercept)");
  const json keys{{"columns", terms},
                  {"target", data.part.target_name()},
                  {"coefficients", result.coefficients},
                  {"rank", result.rank},
                  {"residual_norm", result.residual_norm}};
  print_matrix_result(settings, data, result, keys, summarize(data.part, terms, result));
}

}  // namespace

command lstsq_command() {
  const auto settings = std::make_shared<lstsq_settings>();
  return {"lstsq", "Least-squares fit of one column of a table by the others",
          "  paraxis lstsq houses.csv --target price --intercept\n"
          "  paraxis lstsq system.npy --target 4 --json",
          weighted_matrix_flags(lstsq_flags(*settings), *settings), [settings] { run_lstsq(*settings); }};
}

}  // namespace cli
