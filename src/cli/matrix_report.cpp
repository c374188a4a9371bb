#include "matrix_report.hpp"

#include <algorithm>
#include <iomanip>

#include "console.hpp"

namespace cli {
namespace {

constexpr index_t first_rows = 15;
constexpr index_t last_rows = 5;
constexpr int value_width = 18;

json all_keys(const dataset& data, const matrix_result& result, const json& own) {
  json keys{{"rows", data.all_rows}, {"columns", data.part.variable_names()}};
  keys.update(own);
  result.leading.add_to(keys);
  if (result.jacobi) keys.update({{"sweeps", result.jacobi->sweeps}, {"off_norm", result.jacobi->off_norm}});
  if (result.check)
    keys.update({{"residual", result.check->residual}, {"orthogonality", result.check->orthogonality}});
  return keys;
}

std::string closing_lines(const matrix_result& result) {
  std::string text = result.leading.line();
  if (result.jacobi) {
    text += sentence(count_of(result.jacobi->sweeps, "sweep"), " left an off-diagonal norm of ",
                     std::setprecision(2), result.jacobi->off_norm, '\n');
  }
  if (result.check) {
    text += sentence(std::setprecision(2), "Relative residual ", result.check->residual,
                     ", orthogonality error ", result.check->orthogonality, '\n');
  }
  return text.empty() ? text : '\n' + text;
}

}  // namespace

std::string value_table(const std::vector<std::string>& labels, const std::vector<titled_values>& columns) {
  const index_t rows = std::ssize(labels);
  const auto is_shown = [&](index_t row) { return row < first_rows || row >= rows - last_rows; };
  index_t label_width = 0;
  for (index_t row = 0; row < rows; ++row) {
    if (is_shown(row)) label_width = std::max(label_width, width_of(labels[row]));
  }

  std::string text(label_width, ' ');
  for (const titled_values& column : columns) text += sentence(std::setw(value_width), column.title);
  for (index_t row = 0; row < rows; ++row) {
    if (is_shown(row)) {
      text += sentence('\n', printable(labels[row]), std::string(label_width - width_of(labels[row]), ' '));
      for (const titled_values& column : columns) {
        if (row < std::ssize(column.values))
          text += sentence(std::setw(value_width), std::setprecision(7), column.values[row]);
      }
    } else if (row == first_rows) {
      text += sentence("\n... ", rows - first_rows - last_rows, " more; --json prints them all");
    }
  }
  return text + '\n';
}

std::string describe_matrix(const dataset& data) {
  return sentence("the ", data.all_rows, " x ", data.part.variables(),
                  is_complex(data.values) ? " complex matrix" : " matrix");
}

void print_matrix_result(const matrix_settings& settings, const dataset& data, const matrix_result& result,
                         const json& keys, const std::string& summary) {
  data.print_warnings(result.warnings);
  print_result(settings.json ? json_result(all_keys(data, result, keys), settings.backend.kind, data.type(),
                                           result.fit_seconds)
                             : summary + closing_lines(result));
}

}  // namespace cli
