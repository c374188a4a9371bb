#include "pca_flags.hpp"

#include "console.hpp"
#include "model_output.hpp"
#include "pca_fit.hpp"

namespace cli {

using paraxis::eigh_method;
using paraxis::pca_method;

flag_group pca_flags(pca_settings& settings) {
  paraxis::pca_options& options = settings.options;
  return {
      "PCA",
      {number_flag<index_t>("--components", "K", "Keep K axes (default: all)", options.components, 1),
       number_flag<double>("--variance", "SHARE", "Keep the fewest axes that hold this share, such as 0.95",
                           options.variance_share),
       switch_flag("--standardize", "Divide each variable by its standard deviation", options.standardize),
       column_weights_flag(settings.column_weights),
       text_flag("--metric", "FILE",
                 "Measure rows by this positive definite matrix, a row and a column a variable",
                 settings.metric),
       switch_flag("--whiten", "Scale the scores to unit variance", options.whiten),
       number_flag<double>("--ddof", "D", "Variances divide by the rows less D (default 1)", options.ddof),
       number_flag<double>("--rank-tolerance", "SHARE",
                           "An axis is null below this share of the first one's deviation",
                           options.rank_tolerance),
       choice_flag<pca_method>("--method", "The route to the axes; lanczos and randomized need --components",
                               options.method,
                               {pca_method::automatic, pca_method::covariance, pca_method::gram,
                                pca_method::qr, pca_method::lanczos, pca_method::randomized}),
       choice_flag<eigh_method>("--eigensolver", "For the covariance and gram routes", options.eigensolver,
                                {eigh_method::automatic, eigh_method::jacobi, eigh_method::tridiagonal}),
       text_flag("--scores", "OUT", "Write the rows' scores to a .csv or .npy file", settings.scores),
       text_flag("--loadings", "OUT", "Write the axes' loadings, a variable a row, likewise",
                 settings.loadings),
       text_flag("--correlations", "OUT", "Write the variables' correlations with the axes, likewise",
                 settings.correlations),
       save_flag(settings.save), json_flag(settings.json)}};
}

flag_group interpretation_flags(pca_settings& settings) {
  table_settings& table = settings.table;
  return {"Interpreting",
          {switch_flag("--interpret", "Print coordinates, squared cosines, contributions, T2 and Q",
                       settings.interpret),
           list_flag("--supplementary", "LIST", "Place these columns, numbers or text, without fitting them",
                     table.supplementary),
           list_flag("--categories", "LIST", "The same, but take numbers for classes too", table.categories),
           list_flag("--supplementary-rows", "LIST", "Place these rows without fitting them",
                     table.supplementary_rows),
           number_flag<double>("--limit-alpha", "A", "For the limits of T2 and Q (default 0.05)",
                               settings.limit_alpha)}};
}

void check_pca_flags(const pca_settings& settings) {
  check_pca_options(settings.options);
  if (settings.metric && (settings.column_weights.file || !settings.column_weights.lists.empty()))
    refuse("--column-weights is a diagonal --metric, so give only one of them");
  settings.outliers.check("--drop-outliers", settings.table);
  if (settings.limit_alpha == 0 || settings.limit_alpha >= 1)
    refuse("--limit-alpha is a chance above 0 and below 1, such as 0.05");
  const pca_method method = settings.options.method;
  if (settings.options.eigensolver != eigh_method::automatic &&
      (method == pca_method::qr || method == pca_method::lanczos || method == pca_method::randomized)) {
    print_note(sentence("--eigensolver has no effect on --method ", name_of(method)));
  }
}

}  // namespace cli
