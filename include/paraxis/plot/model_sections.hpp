#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "paraxis/plot/curves.hpp"
#include "paraxis/plot/host_table.hpp"
#include "paraxis/plot/html.hpp"
#include "paraxis/plot/named_scores.hpp"
#include "paraxis/plot/point_layers.hpp"
#include "paraxis/stats/pca_interpretation.hpp"

// A report's sections on k-means and on recognition filters.
namespace paraxis::detail::drawing {

inline std::string centroids_section(const host_table& centroids, const categorical_variable& clusters,
                                     const std::vector<std::string>& names) {
  require_names(names, centroids.cols(), "variable");
  require(std::ssize(clusters.levels) <= centroids.rows(), "there are labels for ", clusters.levels.size(),
          " clusters, but ", centroids.rows(), " centroids");
  std::vector<index_t> sizes(centroids.rows());
  for (const int label : clusters.labels) {
    if (label >= 0) ++sizes[label];
  }
  const index_t cols = std::min(centroids.cols(), most_table_rows);
  html_table table(markup("Each cluster's size and centroid",
                          cols < centroids.cols() ? ", in the first 100 variables." : ".",
                          cut_note(centroids.rows())));
  table.add_headings({"Cluster", "Rows"});
  std::vector<extent> spreads(cols);
  for (index_t col = 0; col < cols; ++col) {
    table.add_heading(shortened(name_at(names, col)));
    for (index_t row = 0; row < centroids.rows(); ++row) spreads[col].include(centroids(row, col));
  }
  for (index_t row = 0; row < std::min(centroids.rows(), most_table_rows); ++row) {
    table.add_row(markup(row), {markup(sizes[row])});
    for (index_t col = 0; col < cols; ++col)
      table.add_cell(to_scale(centroids(row, col), spreads[col].half_width()));
  }
  return table.html();
}

inline std::string cluster_counts_section(const std::vector<cluster_count_score>& scores) {
  const std::string picture = plot::cluster_counts(scores);
  const auto cell = [](std::optional<double> value) { return value ? decimals(*value, 4) : "–"; };
  const bool has_truth = scores.front().accuracy.has_value();
  html_table table(
      "A higher silhouette or Calinski–Harabasz index is better, and a lower Davies–Bouldin index.");
  table.add_headings({"k", "Inertia", "Silhouette", "Calinski–Harabasz", "Davies–Bouldin"});
  if (has_truth) table.add_headings({"Accuracy", "Adjusted Rand"});
  for (const cluster_count_score& row : scores) {
    table.add_row(
        markup(row.clusters, row.converged ? "" : " (not converged)"),
        {significant(row.inertia, 7), cell(row.silhouette),
         row.calinski_harabasz ? decimals(*row.calinski_harabasz, 1) : "–", cell(row.davies_bouldin)});
    if (!has_truth) continue;
    table.add_cell(cell(row.accuracy));
    table.add_cell(cell(row.adjusted_rand));
  }
  return captioned(picture, "Inertia and silhouette for each number of clusters.") + table.html();
}

/// The likeliest mistakes first.
inline std::string scores_table(const plot::named_scores& images, bool are_genuine) {
  const index_t count = std::ssize(images.scores);
  require_names(images.names, count, "score");
  std::vector<index_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  rank_highest(order, most_table_rows,
               [&](index_t i) { return are_genuine ? -images.scores[i] : images.scores[i]; });
  html_table table(
      (are_genuine ? "Test images, the lowest score first." : "Impostors, the highest score first.") +
      cut_note(count));
  table.add_headings({"Image", "Score"});
  for (const index_t i : order) table.add_row(name_at(images.names, i), {decimals(images.scores[i], 6)});
  return table.html();
}

inline std::string recognition_section(const plot::named_scores& genuine,
                                       const plot::named_scores& impostors) {
  std::string scores = beside(scores_table(genuine, true), scores_table(impostors, false));
  if (impostors.scores.empty()) return scores;
  const roc_curve curve(genuine.scores, impostors.scores);
  html_table table("The lowest threshold that keeps to each false-accept rate.");
  table.add_headings({"At most", "Threshold", "Impostors accepted", "Test images accepted"});
  for (const double rate : {0.0, 0.001, 0.01, 0.05, 0.1}) {
    if (rate > 0 && rate * static_cast<double>(impostors.scores.size()) < 1) continue;
    const roc_point at = curve.at_false_accept_rate(rate);
    table.add_row(significant(100 * rate) + '%',
                  {is_finite(at.threshold) ? decimals(at.threshold, 6) : "none",
                   percentage(at.false_accept_rate), percentage(at.true_accept_rate)});
  }
  const std::string caption = markup("ROC curve of ", counted(std::ssize(genuine.scores), "test image"),
                                     " against ", counted(std::ssize(impostors.scores), "impostor"), '.');
  return beside(captioned(plot::roc(curve), caption), table.html()) + scores;
}

}  // namespace paraxis::detail::drawing
