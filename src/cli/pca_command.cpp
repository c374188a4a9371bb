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
#include "metric_file.hpp"
#include "model_output.hpp"
#include "open_table.hpp"
#include "pca_fit.hpp"
#include "pca_flags.hpp"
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
  if (!settings.options.column_weights.empty()) keys["column_weights"] = settings.options.column_weights;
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

table_needs needs_of(const pca_settings& settings) {
  const table_settings& table = settings.table;
  const std::initializer_list<std::pair<bool, const char*>> flags{
      {settings.interpret, "--interpret"},
      {settings.correlations.has_value(), "--correlations"},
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
  matrix_file loadings;
  matrix_file correlations;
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

/// The fitted variables, and then the supplementary ones.
std::vector<std::string> correlation_labels(const selection& part) {
  if (part.supplementary_columns().empty()) return part.variable_labels();
  std::vector<std::string> labels = part.variable_names();
  for (const index_t column : part.supplementary_columns()) labels.push_back(part.table().name(column));
  return labels;
}

std::string run_whole(dataset& data, const pca_settings& settings, pca_files& files) {
  choose_storage(data, settings);
  const bool interprets = settings.prints_interpretation() || files.pictures.is_wanted();
  if (interprets || settings.correlations || settings.outliers.rule) data.widen();
  const std::optional<dropped_outliers> dropped = drop_outliers(data, settings);
  const pca_extras extras{.scores = files.scores.is_wanted(),
                          .model = files.model.is_wanted(),
                          .interpretation = interprets,
                          .correlations = files.correlations.is_wanted(),
                          .plan = [&](const pca_result& fit) {
                            return plan_interpretation(fit, data.part, settings, files.pictures);
                          }};
  pca_result result = fit_pca(data, settings.options, settings.backend, extras);
  if (dropped)
    result.warnings.insert(result.warnings.begin(), dropped->found.warnings.begin(),
                           dropped->found.warnings.end());
  data.print_warnings(result.warnings);

  files.scores.write(result.scores, "PC", data.part.row_labels());
  files.loadings.write(result.loadings, "PC", data.part.variable_labels());
  files.correlations.write(result.correlations, "PC", correlation_labels(data.part));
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
  files.loadings.write(result.loadings, "PC", outline.part.variable_labels());
  files.model.write(result.model, stream, settings.table.missing);
  return printed_result(outline, result, settings);
}

void run_pca(pca_settings settings) {
  settings.leading.apply_to(settings.options);
  check_pca_flags(settings);
  pca_files files{{"--scores", settings.scores},
                  {"--loadings", settings.loadings},
                  {"--correlations", settings.correlations},
                  model_output(settings.save),
                  {settings.pictures, pca_plots}};
  start_backend(settings.backend);

  opened_table table = open_table(settings.table, settings.backend, needs_of(settings));
  const selection& part = table.whole ? table.whole->part : table.stream->outline().part;
  settings.options.column_weights = settings.column_weights.weights_for(part, settings.table.reading);
  if (settings.metric) settings.options.metric = read_metric(*settings.metric, part, settings.table.reading);
  print_result(table.whole ? run_whole(*table.whole, settings, files)
                           : run_in_pieces(*table.stream, settings, files));
  files.scores.commit();
  files.loadings.commit();
  files.correlations.commit();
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
          "  paraxis pca genes.csv --variance 0.9 --scores scores.csv --loadings loadings.csv\n"
          "  paraxis pca marks.csv --column-weights maths=3,art=0.5 --correlations correlations.csv\n"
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
