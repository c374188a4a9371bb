#include "pca_command.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "console.hpp"
#include "drawings.hpp"
#include "interpretation.hpp"
#include "job.hpp"
#include "json_result.hpp"
#include "leading_flags.hpp"
#include "matrix_file.hpp"
#include "memory_size.hpp"
#include "model_output.hpp"
#include "open_table.hpp"
#include "outlier_flags.hpp"
#include "pca_fit.hpp"
#include "pca_summary.hpp"
#include "stats_fit.hpp"
#include "streamed_results.hpp"
#include "supplements.hpp"

namespace cli {
namespace {

using paraxis::eigh_method;
using paraxis::pca_method;

const std::vector<std::string> pca_plots{"overview", "plane",     "circle", "biplot",
                                         "scree",    "residuals", "boxes"};

struct pca_settings {
  paraxis::pca_options options;
  leading_settings leading;
  table_settings table;
  backend_settings backend;
  std::optional<std::string> scores;
  std::optional<std::string> save;
  outlier_settings outliers;
  picture_settings pictures;
  double limit_alpha = 0.05;
  bool interpret = false;
  bool json = false;

  [[nodiscard]] bool prints_interpretation() const {
    return interpret || !table.supplementary.empty() || !table.supplementary_rows.empty() ||
           !table.categories.empty();
  }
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
       choice_flag<pca_method>("--method", "The route to the axes; lanczos and randomized need --components",
                               options.method,
                               {pca_method::automatic, pca_method::covariance, pca_method::gram,
                                pca_method::qr, pca_method::lanczos, pca_method::randomized}),
       choice_flag<eigh_method>("--eigensolver", "For the covariance and gram routes", options.eigensolver,
                                {eigh_method::automatic, eigh_method::jacobi, eigh_method::tridiagonal}),
       text_flag("--scores", "OUT", "Write the rows' scores to a .csv or .npy file", settings.scores),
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

/// Says which rows go, by the first few names.
std::optional<dropped_outliers> drop_outliers(dataset& data, const pca_settings& settings) {
  if (!settings.outliers.rule) return std::nullopt;
  const dataset given = data.with_gaps();
  dropped_outliers dropped{
      given, find_outliers(given, settings.outliers.options_for(data.part, settings.options.ddof),
                           settings.backend)};
  const std::vector<index_t>& rows = dropped.found.rows;
  print_finding(sentence("left out ", count_of(std::ssize(rows), "outlier"), " by the ",
                         name_of(dropped.found.rule), " rule", rows.empty() ? "" : ": ",
                         some_of(data.part.names_of(rows), 50)));
  if (!rows.empty()) data = data.without_rows("--drop-outliers", rows, settings.table.missing);
  return dropped;
}

/// On all the axes that were asked for, or else on the first few.
paraxis::interpret_options plan_interpretation(const pca_result& fit, const selection& part,
                                               const pca_settings& settings, const picture_files& pictures) {
  const index_t kept = std::ssize(fit.variances);
  require_axes(settings.pictures.axes, kept);
  for (const char* kind : {"overview", "plane", "circle", "biplot"}) {
    if (kept == 1 && pictures.wants(kind))
      refuse("--plot: the ", kind, " needs two axes, and the fit has one; scree:F.svg needs no more");
  }
  paraxis::interpret_options options = supplements_of(part, settings.table.missing, fit.mean);
  const bool were_chosen = settings.options.components || settings.options.variance_share;
  options.axes = were_chosen ? kept : std::min(kept, axes_to_interpret(settings.pictures.axes));
  options.alpha = settings.limit_alpha;
  return options;
}

json pca_keys(const dataset& data, const pca_result& result, const pca_settings& settings,
              const std::optional<dropped_outliers>& dropped) {
  json keys{{"rows", data.all_rows},
            {"columns", data.part.variable_names()},
            {"mean", result.mean},
            {"scale", result.scale},
            {"rank", result.rank ? json(*result.rank) : json()},
            {"variances", result.variances},
            {"variance_ratio", result.variance_ratio},
            {"components", result.components},
            {"method", name_of(result.method)}};
  result.accuracy.add_to(keys);
  if (dropped) keys["outliers"] = dropped->before.part.numbers_of(dropped->found.rows);
  if (result.interpretation && settings.prints_interpretation())
    keys["interpretation"] = interpretation_keys(*result.interpretation);
  return keys;
}

std::string summarize(const dataset& data, const pca_result& result, const pca_settings& settings) {
  return summarize_pca(data, result, settings.options.standardize) +
         (result.interpretation && settings.prints_interpretation()
              ? summarize_interpretation(*result.interpretation)
              : "");
}

void check_pca_flags(const pca_settings& settings) {
  check_pca_options(settings.options);
  settings.outliers.check("--drop-outliers", settings.table);
  if (settings.limit_alpha == 0 || settings.limit_alpha >= 1)
    refuse("--limit-alpha is a chance above 0 and below 1, such as 0.05");
  const pca_method method = settings.options.method;
  if (settings.options.eigensolver != eigh_method::automatic &&
      (method == pca_method::qr || method == pca_method::lanczos || method == pca_method::randomized)) {
    print_note(sentence("--eigensolver has no effect on --method ", name_of(method)));
  }
}

table_needs needs_of(const pca_settings& settings) {
  const table_settings& table = settings.table;
  const std::initializer_list<std::pair<bool, const char*>> flags{
      {settings.interpret, "--interpret"},
      {!table.supplementary.empty(), "--supplementary"},
      {!table.categories.empty(), "--categories"},
      {!table.supplementary_rows.empty(), "--supplementary-rows"},
      {settings.outliers.rule.has_value(), "--drop-outliers"},
      {settings.options.method == pca_method::gram, "--method gram"}};
  for (const auto& [is_given, name] : flags) {
    if (is_given) return {name};
  }
  return {settings.pictures.flag_in_use(), settings.scores || settings.options.method == pca_method::lanczos};
}

struct pca_files {
  matrix_file scores;
  model_output model;
  picture_files pictures;
};

std::string printed_result(const dataset& data, const pca_result& result, const pca_settings& settings,
                           const std::optional<dropped_outliers>& dropped = {}) {
  return settings.json ? json_result(pca_keys(data, result, settings, dropped), settings.backend.kind,
                                     data.type(), result.fit_seconds)
                       : summarize(data, result, settings);
}

void choose_storage(dataset& data, const pca_settings& settings) {
  const paraxis::pca_options& options = settings.options;
  if (settings.outliers.rule) data.make_dense("--drop-outliers");
  if (options.eigensolver != eigh_method::automatic && options.method == pca_method::automatic)
    data.make_dense("--eigensolver");
  suit_method(data, options, options.find_rank || (!options.components && !options.variance_share));
  prepare_for_pictures(data, settings.pictures);
}

std::string run_whole(dataset& data, const pca_settings& settings, pca_files& files) {
  choose_storage(data, settings);
  const bool interprets = settings.prints_interpretation() || files.pictures.is_wanted();
  if (interprets || settings.outliers.rule) data.widen();
  const std::optional<dropped_outliers> dropped = drop_outliers(data, settings);
  interpretation_plan plan;
  if (interprets)
    plan = [&](const pca_result& fit) {
      return plan_interpretation(fit, data.part, settings, files.pictures);
    };
  pca_result result = fit_pca(data, settings.options, settings.backend, files.scores.is_wanted(),
                              files.model.is_wanted(), plan);
  if (dropped)
    result.warnings.insert(result.warnings.begin(), dropped->found.warnings.begin(),
                           dropped->found.warnings.end());
  data.print_warnings(result.warnings);

  files.scores.write(result.scores, "PC", data.part.row_labels());
  files.model.write(result.model, data, settings.table.missing);
  if (result.interpretation && files.pictures.is_wanted()) {
    draw_pca({data, settings.table, settings.backend, settings.pictures, files.pictures},
             *result.interpretation, settings.options.ddof, dropped);
  }
  return printed_result(data, result, settings, dropped);
}

pca_result fit_within_memory(table_stream& stream, const pca_settings& settings) try {
  return fit_pca(stream, settings.options, settings.backend);
} catch (const paraxis::out_of_memory& fault) {
  const auto needed = static_cast<index_t>(fault.bytes_needed());
  if (!settings.backend.memory || needed <= settings.backend.library_memory()) throw;
  const index_t variables = stream.outline().part.variables();
  refuse("--memory is too little for ", count_of(variables, "variable"), ", whose summary takes ",
         size_in_words(8 * variables), " for each row, up to ", size_in_words(8 * variables * variables),
         ", and must fit in three quarters of it");
}

std::string run_in_pieces(table_stream& stream, const pca_settings& settings, pca_files& files) {
  const dataset& outline = stream.outline();
  const pca_result result = fit_within_memory(stream, settings);
  outline.print_warnings(result.warnings);

  if (files.scores.is_wanted()) {
    const model_step scorer = load_pca(result.model, settings.backend);
    write_results(stream, "scores", files.scores, numbers_of(outline.type()), scorer.headings,
                  [&](const dataset& piece) { return scorer.map(piece.values); });
  }
  files.model.write(result.model, stream, settings.table.missing);
  return printed_result(outline, result, settings);
}

void run_pca(pca_settings settings) {
  settings.leading.apply_to(settings.options);
  check_pca_flags(settings);
  pca_files files{{"--scores", settings.scores}, model_output(settings.save), {settings.pictures, pca_plots}};
  start_backend(settings.backend);

  opened_table table = open_table(settings.table, settings.backend, needs_of(settings));
  print_result(table.whole ? run_whole(*table.whole, settings, files)
                           : run_in_pieces(*table.stream, settings, files));
  files.scores.commit();
  files.model.commit();
  files.pictures.commit();
}

}  // namespace

command pca_command() {
  const auto settings = std::make_shared<pca_settings>();
  settings->table.reads_narrow = true;
  settings->table.reads_sparse = true;
  return {"pca",
          "Principal component analysis of a table",
          "  paraxis pca decathlon.csv --standardize --supplementary Rank,Points --report pca.html\n"
          "  paraxis pca decathlon.csv --drop Rank,Points --standardize --plot circle:circle.svg --axes 1,3\n"
          "  paraxis pca rice.arff --standardize --drop-outliers mahalanobis\n"
          "  paraxis pca genes.csv --variance 0.9 --scores scores.csv\n"
          "  paraxis pca counts.mtx --transpose --components 50 --backend cuda --json",
          {pca_flags(*settings),
           leading_flags(settings->leading, settings->options.find_rank),
           interpretation_flags(*settings),
           {"Outliers",
            outlier_flags("--drop-outliers", "Leave out the rows that this rule flags", settings->outliers)},
           picture_flags(settings->pictures, pca_plots, picture_level::planes),
           selection_flags(settings->table),
           reading_flags(settings->table),
           backend_flags(settings->backend)},
          [settings] {
            share_table(settings->backend, obstacle_to_sharing(settings->table, needs_of(*settings)),
                        [&] { run_pca(*settings); });
          },
          true};
}

}  // namespace cli
