#include "pca_command.hpp"

#include <memory>
#include <optional>

#include "console.hpp"
#include "json_result.hpp"
#include "matrix_file.hpp"
#include "pca_fit.hpp"
#include "pca_summary.hpp"

namespace cli {
namespace {

using paraxis::eigh_method;
using paraxis::pca_method;

struct pca_settings {
  paraxis::pca_options options;
  table_settings table;
  backend_settings backend;
  std::optional<std::string> scores;
  bool json = false;
};

flag_group pca_flags(pca_settings& settings) {
  paraxis::pca_options& options = settings.options;
  return {
      "PCA",
      {number_flag<index_t>("--components", "K", "Keep K axes (default: all)", options.components, 1),
       number_flag<double>("--variance", "SHARE", "Keep the fewest axes that hold this share, such as 0.95",
                           options.variance_share),
       switch_flag("--standardize", "Divide each variable by its standard deviation", options.standardize),
       switch_flag("--whiten", "Scale the scores to unit variance", options.whiten),
       number_flag<double>("--ddof", "D", "Variances divide by the rows less D (default 1)", options.ddof),
       number_flag<double>("--rank-tolerance", "SHARE",
                           "An axis is null below this share of the first one's deviation",
                           options.rank_tolerance),
       choice_flag<pca_method>("--method", "The route to the axes; randomized needs --components",
                               options.method,
                               {pca_method::automatic, pca_method::covariance, pca_method::gram,
                                pca_method::qr, pca_method::randomized}),
       choice_flag<eigh_method>("--eigensolver", "For the covariance and gram routes", options.eigensolver,
                                {eigh_method::automatic, eigh_method::jacobi, eigh_method::tridiagonal}),
       text_flag("--scores", "OUT", "Write the rows' scores to a .csv or .npy file", settings.scores),
       switch_flag("--json", "Print the whole result as one JSON object", settings.json)}};
}

json pca_keys(const selection& part, const pca_result& result) {
  return {{"rows", part.rows()},
          {"columns", part.variable_names()},
          {"mean", result.mean},
          {"scale", result.scale},
          {"rank", result.rank ? json(*result.rank) : json()},
          {"variances", result.variances},
          {"variance_ratio", result.variance_ratio},
          {"components", result.components},
          {"method", name_of(result.method)}};
}

void run_pca(const pca_settings& settings) {
  check_pca_options(settings.options);
  const pca_method method = settings.options.method;
  if (settings.options.eigensolver != eigh_method::automatic &&
      (method == pca_method::qr || method == pca_method::randomized)) {
    print_note(sentence("--eigensolver has no effect on --method ", name_of(method)));
  }
  matrix_file scores_file("--scores", settings.scores, settings.table.file);
  start_backend(settings.backend);

  const dataset data = load_dataset(settings.table);
  const pca_result result = fit_pca(data, settings.options, settings.backend, scores_file.is_wanted());
  const std::vector<std::string> warnings = data.describe(result.warnings);
  for (const std::string& warning : warnings) print_warning(warning);

  scores_file.write(result.scores, "PC", data.part.row_labels());
  print_result(settings.json ? json_result(pca_keys(data.part, result), settings.backend.kind, data.type(),
                                           warnings, result.fit_seconds)
                             : summarize_pca(data.part, result, settings.options.standardize));
  scores_file.commit();
}

}  // namespace

command pca_command() {
  const auto settings = std::make_shared<pca_settings>();
  return {"pca",
          "Principal component analysis of a table",
          "  paraxis pca decathlon.csv --drop Rank,Points --standardize\n"
          "  paraxis pca genes.csv --variance 0.9 --scores scores.csv\n"
          "  paraxis pca big.npy --backend cuda --method randomized --components 20 --json",
          {pca_flags(*settings), selection_flags(settings->table), reading_flags(settings->table),
           backend_flags(settings->backend)},
          [settings] { run_pca(*settings); }};
}

}  // namespace cli
