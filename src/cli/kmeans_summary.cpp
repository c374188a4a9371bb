#include "kmeans_summary.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "console.hpp"
#include "text_table.hpp"

namespace cli {
namespace {

using paraxis::centroid_kind;
using paraxis::cluster_count_score;

constexpr index_t most_clusters = 20;
constexpr index_t most_width = 110;
constexpr index_t most_sparse_variables = 30;

int digits_for(const kmeans_result& result, index_t variable) {
  const auto value_of = [&](const std::vector<double>& centroid) { return centroid[variable]; };
  const auto [least, most] = std::ranges::minmax_element(result.centroids, {}, value_of);
  return digits_between(value_of(*least), value_of(*most));
}

std::string title(const dataset& data, const kmeans_settings& settings) {
  const centroid_kind centroid = settings.options.centroid;
  return sentence(
      "k-means of ", count_of(data.all_rows, "row"), " and ",
      count_of(data.part.variables(), settings.scale == scaling::none     ? "variable"
                                      : settings.scale == scaling::minmax ? "min-max scaled variable"
                                                                          : "standardised variable"),
      centroid == centroid_kind::mean ? "" : sentence(", with ", name_of(centroid), " centroids"),
      settings.options.batch_size ? ", in mini-batches" : "", '\n');
}

std::string count_table(const kmeans_result& result) {
  std::vector<text_column> columns;
  const auto add = [&](const std::string& heading, auto cell_of) {
    text_column& cells = columns.emplace_back(text_column{heading});
    for (const cluster_count_score& row : result.table) cells.push_back(cell_of(row));
  };
  add("k", [](const auto& row) { return std::to_string(row.clusters); });
  add("Inertia", [](const auto& row) { return figure(row.inertia); });
  add("Silhouette", [](const auto& row) { return fixed_figure(row.silhouette); });
  add("Calinski-Harabasz", [](const auto& row) { return figure(row.calinski_harabasz); });
  add("Davies-Bouldin", [](const auto& row) { return fixed_figure(row.davies_bouldin); });
  if (result.truth) {
    add("Accuracy", [](const auto& row) { return row.accuracy ? percent(*row.accuracy) : "-"; });
    add("Adjusted Rand", [](const auto& row) { return fixed_figure(row.adjusted_rand); });
  }
  add("", [](const auto& row) { return row.converged ? "" : "not converged"; });
  return side_by_side(columns);
}

std::string outcome(const selection& part, const kmeans_result& result) {
  const bool chosen = result.table.size() > 1;
  std::string text =
      sentence(count_of(std::ssize(result.sizes), "cluster"), chosen ? ", by the best silhouette" : "",
               "; inertia ", figure(result.inertia), result.converged ? "; converged" : "; not converged",
               " after ", count_of(result.iterations, "step"), '\n');
  if (!result.truth) return text;
  const index_t classes = result.truth->classes;
  return sentence(text, "Against the ", classes, classes == 1 ? " class in " : " classes in ",
                  printable(spoken(part.truth_name())), ": accuracy ", percent(result.truth->accuracy),
                  ", adjusted Rand index ", fixed_figure(result.truth->adjusted_rand), '\n');
}

std::string cluster_table(const dataset& data, const kmeans_result& result, bool weighted) {
  const selection& part = data.part;
  const index_t clusters = std::ssize(result.sizes);
  const index_t shown = std::min(clusters, most_clusters);
  std::vector<text_column> columns;
  index_t width = -column_gap;
  const auto add = [&](const std::string& heading, auto cell_of) {
    columns.push_back(column_of(heading, shown, cell_of));
    width += column_gap + column_width(columns.back());
  };
  const double total = std::accumulate(result.weights.begin(), result.weights.end(), 0.0);
  add("Cluster", [](index_t cluster) { return std::to_string(cluster); });
  add("Rows", [&](index_t cluster) { return std::to_string(result.sizes[cluster]); });
  add(weighted ? "Weight" : "Share",
      [&](index_t cluster) { return percent(result.weights[cluster] / total); });

  const std::vector<std::string> names = part.variable_names();
  // A wide sparse table's first few variables would say nothing.
  if (data.sparse && part.variables() > most_sparse_variables) {
    columns.push_back(flush_left(column_of("Largest values", shown, [&](index_t cluster) {
      return largest_entries(result.centroids[cluster], names, 5,
                             [](double value) { return figure(value, 3); });
    })));
    return side_by_side(columns) + cut_notice(shown, clusters, "clusters");
  }

  index_t variables = 0;
  for (const std::string& name : names) {
    const int digits = digits_for(result, variables);
    add(printable(spoken(name)),
        [&](index_t cluster) { return figure(result.centroids[cluster][variables], digits); });
    if (width > most_width && variables > 0) {
      columns.pop_back();
      break;
    }
    ++variables;
  }

  std::string cut = shown < clusters ? sentence(shown, " of ", clusters, " clusters") : "";
  if (variables < part.variables())
    cut += sentence(cut.empty() ? "" : " and ", variables, " of ", part.variables(), " variables");
  return side_by_side(columns) + (cut.empty() ? "" : "The first " + cut + "; --json prints them all.\n");
}

}  // namespace

std::string kmeans_outcome(const dataset& data, const kmeans_settings& settings,
                           const kmeans_result& result) {
  return title(data, settings) + outcome(data.part, result);
}

std::string summarize_kmeans(const dataset& data, const kmeans_settings& settings,
                             const kmeans_result& result) {
  return sentence(title(data, settings), result.table.empty() ? "" : '\n' + count_table(result) + '\n',
                  outcome(data.part, result), '\n',
                  cluster_table(data, result, settings.table.weights.has_value()),
                  settings.options.centroid == centroid_kind::spherical
                      ? "A spherical centroid is a direction, and may lie far from its rows.\n"
                      : "");
}

}  // namespace cli
