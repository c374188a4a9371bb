#include "outliers_command.hpp"

#include <algorithm>
#include <memory>
#include <paraxis/stats.hpp>

#include "console.hpp"
#include "drawings.hpp"
#include "json_result.hpp"
#include "open_table.hpp"
#include "outlier_flags.hpp"
#include "stats_fit.hpp"
#include "stopwatch.hpp"
#include "text_table.hpp"

namespace cli {
namespace {

using paraxis::outlier_list;
using paraxis::outlier_rule;

constexpr index_t most_rows = 20;
const std::vector<std::string> outliers_plots{"boxes"};

struct outliers_settings {
  outlier_settings outliers;
  double ddof = 1;
  bool json = false;
  table_settings table;
  backend_settings backend;
  picture_settings pictures;
};

flag_group outliers_flags(outliers_settings& settings) {
  std::vector<flag> flags =
      outlier_flags("--rule", "What is odd (default iqr, or range with --range)", settings.outliers);
  flags.push_back(number_flag<double>("--ddof", "D", "For sigma and mahalanobis (default 1)", settings.ddof));
  flags.push_back(json_flag(settings.json));
  return {"Outliers", std::move(flags)};
}

json outlier_keys(const selection& part, const outlier_list& found) {
  json keys{{"rows", part.rows()},
            {"columns", part.variable_names()},
            {"rule", name_of(found.rule)},
            {"outliers", part.numbers_of(found.rows)},
            {"names", part.names_of(found.rows)}};
  if (found.factor) keys["factor"] = *found.factor;
  if (found.alpha) keys["alpha"] = *found.alpha;
  if (found.limit) keys["limit"] = *found.limit;
  if (found.rule == outlier_rule::mahalanobis) {
    keys.update({{"rank", found.rank}, {"squared_distances", widen(found.squared_distances(found.rows))}});
    return keys;
  }
  keys["counts"] = found.counts;
  for (const paraxis::value_range& fence : found.fences) {
    keys["low"].push_back(fence.low);
    keys["high"].push_back(fence.high);
  }
  return keys;
}

std::string summarize(const dataset& data, const outlier_list& found) {
  const selection& part = data.part;
  const index_t count = std::ssize(found.rows);
  std::string headline = paraxis::summary_of(found, part.rows()) + '\n';
  if (count == 0) return headline;

  const index_t shown = std::min(count, most_rows);
  const std::vector<index_t> rows(found.rows.begin(), found.rows.begin() + shown);
  const std::vector<index_t> numbers = part.numbers_of(rows);
  const std::vector<std::string> names = part.names_of(rows);
  std::vector<text_column> columns{
      column_of("Row", shown, [&](index_t i) { return std::to_string(numbers[i]); })};
  if (names.front() != columns[0][1])
    columns.push_back(flush_left(column_of("Name", shown, [&](index_t i) { return printable(names[i]); })));
  if (found.rule == outlier_rule::mahalanobis) {
    columns.push_back(column_of("Squared distance", shown, [&](index_t i) {
      return fixed_figure(found.squared_distances[rows[i]], 2);
    }));
  } else {
    std::vector<std::string> variables = part.variable_names();
    for (std::string& name : variables) name = spoken(name);
    columns.push_back(
        column_of("Odd cells", shown, [&](index_t i) { return std::to_string(found.counts[i]); }));
    columns.push_back(flush_left(column_of("", shown, [&](index_t i) {
      const auto list = [&](const auto& x) {
        return paraxis::odd_cells_of(found, x.view, rows[i], variables);
      };
      return printable(visit_real(list, data.values));
    })));
  }
  return sentence(headline, '\n', side_by_side(columns), cut_notice(shown, count, "rows"));
}

void run_outliers(outliers_settings& settings) {
  outlier_settings& outliers = settings.outliers;
  if (!outliers.rule) outliers.rule = outliers.ranges.empty() ? outlier_rule::iqr : outlier_rule::range;
  outliers.check("--rule", settings.table);
  picture_files pictures(settings.pictures, outliers_plots);
  start_backend(settings.backend);

  const dataset data = load_dataset(settings.table, settings.backend).with_gaps();
  const stopwatch watch;
  const outlier_list found =
      find_outliers(data, outliers.options_for(data.part, settings.ddof), settings.backend);
  const double seconds = watch.seconds();
  data.print_warnings(found.warnings);

  if (pictures.is_wanted())
    draw_outliers({data, settings.table, settings.backend, settings.pictures, pictures}, found);
  print_result(settings.json
                   ? json_result(outlier_keys(data.part, found), settings.backend.kind, data.type(), seconds)
                   : summarize(data, found));
  pictures.commit();
}

}  // namespace

command outliers_command() {
  const auto settings = std::make_shared<outliers_settings>();
  return {
      "outliers",
      "The rows of a table that are odd",
      "  paraxis outliers decathlon.csv --drop Rank,Points\n"
      "  paraxis outliers rice.arff --rule mahalanobis --report odd.html\n"
      "  paraxis outliers patients.csv --range age=0:110 --range mass=2:300 --json",
      {outliers_flags(*settings), picture_flags(settings->pictures, outliers_plots, picture_level::variables),
       selection_flags(settings->table), reading_flags(settings->table), backend_flags(settings->backend)},
      [settings] { run_outliers(*settings); }};
}

}  // namespace cli
