#include "pca_summary.hpp"

#include <algorithm>
#include <iomanip>
#include <vector>

#include "console.hpp"
#include "text_table.hpp"

namespace cli {
namespace {

constexpr index_t most_axes = 10;
constexpr index_t most_loadings = 3;

std::string largest_loadings(const std::vector<double>& axis, const std::vector<std::string>& names) {
  return largest_entries(axis, names, most_loadings, [](double loading) {
    return sentence(std::showpos, std::fixed, std::setprecision(2), loading);
  });
}

std::string table_row(const std::string& axis, const std::string& variance, const std::string& share,
                      const std::string& cumulative, const std::string& loadings) {
  return sentence(std::left, std::setw(4), axis, std::right, std::setw(14), variance, std::setw(9), share,
                  std::setw(12), cumulative, loadings.empty() ? "" : "  ", loadings, '\n');
}

}  // namespace

std::string summarize_pca(const dataset& data, const pca_result& result, bool standardized) {
  const std::vector<std::string> names = data.part.variable_names();
  std::string text =
      sentence("PCA of ", count_of(data.all_rows, "row"), " and ",
               count_of(std::ssize(names), standardized ? "standardised variable" : "variable"), "; ",
               result.rank ? sentence("rank ", *result.rank) : result.accuracy.scope(), "\n\n");
  text += table_row("Axis", "Variance", "Share", "Cumulative", "Largest loadings");
  const index_t axes = std::ssize(result.variances);
  double cumulative = 0;
  for (index_t axis = 0; axis < std::min(axes, most_axes); ++axis) {
    cumulative += result.variance_ratio[axis];
    const bool is_null = axis >= result.rank.value_or(axes);  // Its direction is arbitrary.
    text += table_row(sentence("PC", axis + 1), sentence(std::setprecision(7), result.variances[axis]),
                      percent(result.variance_ratio[axis]), percent(cumulative),
                      is_null ? "" : largest_loadings(result.components[axis], names));
  }
  const std::string accuracy = result.accuracy.line();
  return text + cut_notice(most_axes, axes, "axes") + (accuracy.empty() ? "" : '\n' + accuracy);
}

}  // namespace cli
