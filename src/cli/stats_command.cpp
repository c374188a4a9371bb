#include "stats_command.hpp"

#include <algorithm>
#include <memory>

#include "console.hpp"
#include "drawings.hpp"
#include "job.hpp"
#include "json_result.hpp"
#include "open_table.hpp"
#include "stats_fit.hpp"
#include "stopwatch.hpp"
#include "text_table.hpp"

namespace cli {
namespace {

using paraxis::column_statistics;

constexpr index_t most_variables = 30;
constexpr index_t most_correlated = 12;
constexpr index_t most_sparse_correlated = 4096;
const std::vector<std::string> stats_plots{"boxes"};

struct stats_settings {
  double ddof = 1;
  bool no_correlation = false;
  bool json = false;
  table_settings table;
  backend_settings backend;
  picture_settings pictures;
};

flag_group stats_flags(stats_settings& settings) {
  return {
      "Statistics",
      {number_flag<double>("--ddof", "D", "Deviations divide by the rows less D (default 1)", settings.ddof),
       switch_flag("--no-correlation", "Leave out the correlations", settings.no_correlation),
       json_flag(settings.json)}};
}

/// Only if they will be shown: a wide table has many.
bool needs_correlation(const stats_settings& settings, const dataset& data) {
  if (settings.no_correlation) return false;
  if (settings.json && data.sparse && data.part.variables() > most_sparse_correlated) {
    refuse("the correlations of ", data.part.variables(),
           " variables are far larger than a sparse table; pass --no-correlation, or --dense to have them");
  }
  if (settings.json && !suits_report(data)) {
    print_note(sentence("the correlations of ", data.part.variables(),
                        " variables make a long output; --no-correlation leaves them out"));
  }
  return settings.json || data.part.variables() <= most_correlated ||
         (settings.pictures.report && suits_report(data));
}

json stats_keys(const dataset& data, const column_statistics& found) {
  json keys{{"rows", data.all_rows},         {"columns", data.part.variable_names()},
            {"mean", widen(found.mean)},     {"sd", widen(found.deviation)},
            {"min", widen(found.minimum)},   {"q1", widen(found.lower_quartile)},
            {"median", widen(found.median)}, {"q3", widen(found.upper_quartile)},
            {"max", widen(found.maximum)},   {"iqr", widen(found.interquartile_range())}};
  if (found.correlation.size() > 0) keys["correlation"] = rows_of(found.correlation);
  return keys;
}

std::string correlation_table(const column_statistics& found, const std::vector<std::string>& names) {
  const index_t count = found.correlation.cols();
  if (count < 2 || count > most_correlated) return "";
  std::vector<text_column> columns{flush_left(column_of(
      "Correlations", count, [&](index_t i) { return sentence(std::setw(2), i + 1, ' ', names[i]); }))};
  for (index_t col = 0; col + 1 < count; ++col) {
    columns.push_back(column_of(std::to_string(col + 1), count, [&](index_t row) -> std::string {
      if (row <= col) return "";
      return found.deviation[row] > 0 && found.deviation[col] > 0
                 ? fixed_figure(found.correlation(row, col), 2)
                 : "-";
    }));
  }
  return '\n' + side_by_side(columns);
}

std::string summarize(const dataset& data, const column_statistics& found) {
  const index_t shown = std::min(data.part.variables(), most_variables);
  std::vector<std::string> names = data.part.variable_names();
  for (std::string& name : names) name = printable(spoken(name));
  std::vector<text_column> columns{
      flush_left(column_of("Variable", shown, [&](index_t i) { return names[i]; }))};
  const auto add = [&](const std::string& title, const Eigen::VectorXd& values, bool is_spread = false) {
    columns.push_back(column_of(title, shown, [&](index_t i) {
      return figure(values[i], is_spread ? usual_digits : digits_between(found.minimum[i], found.maximum[i]));
    }));
  };
  add("Mean", found.mean);
  add("SD", found.deviation, true);
  add("Minimum", found.minimum);
  add("Q1", found.lower_quartile);
  add("Median", found.median);
  add("Q3", found.upper_quartile);
  add("Maximum", found.maximum);
  add("IQR", found.interquartile_range(), true);
  return sentence("Statistics of ", count_of(data.all_rows, "row"), " and ",
                  count_of(data.part.variables(), "variable"), "\n\n", side_by_side(columns),
                  cut_notice(shown, data.part.variables(), "variables"), correlation_table(found, names));
}

table_needs needs_of(const stats_settings& settings) {
  return {settings.pictures.flag_in_use(), true};
}

void run_stats(const stats_settings& settings) {
  picture_files pictures(settings.pictures, stats_plots);
  start_backend(settings.backend);

  opened_table table = open_table(settings.table, settings.backend, needs_of(settings));
  if (table.whole) prepare_for_pictures(*table.whole, settings.pictures);
  const dataset& data = table.whole ? *table.whole : table.stream->outline();
  const paraxis::describe_options options{.ddof = settings.ddof,
                                          .correlation = needs_correlation(settings, data)};
  const stopwatch watch;
  const column_statistics found = table.whole ? describe(data, options, settings.backend)
                                              : describe(*table.stream, options, settings.backend);
  const double seconds = watch.seconds();
  data.print_warnings(found.warnings);

  draw_statistics({data, settings.table, settings.backend, settings.pictures, pictures}, found,
                  settings.ddof);
  print_result(settings.json
                   ? json_result(stats_keys(data, found), settings.backend.kind, data.type(), seconds)
                   : summarize(data, found));
  pictures.commit();
}

}  // namespace

command stats_command() {
  const auto settings = std::make_shared<stats_settings>();
  settings->table.reads_sparse = true;
  return {
      "stats",
      "Each variable's mean, deviation, quartiles and extremes, and the correlations",
      "  paraxis stats decathlon.csv\n"
      "  paraxis stats survey.csv --missing drop --plot boxes.svg --report survey.html\n"
      "  paraxis stats big.npy --backend cuda --json",
      {stats_flags(*settings), picture_flags(settings->pictures, stats_plots, picture_level::variables),
       selection_flags(settings->table), reading_flags(settings->table), backend_flags(settings->backend)},
      [settings] {
        share_table(settings->backend, obstacle_to_sharing(settings->table, needs_of(*settings)),
                    [&] { run_stats(*settings); });
      },
      true};
}

}  // namespace cli
