#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "paraxis/plot/explorer.hpp"
#include "paraxis/plot/model_sections.hpp"
#include "paraxis/plot/pca_sections.hpp"
#include "paraxis/plot/table_sections.hpp"

namespace paraxis::plot {

/// One HTML page that needs no other file and no network. Sections appear in the order that they are added.
/// Each `x` is the table that the result came from, in host memory. One of another shape throws
/// `invalid_input`.
class report {
  using table = detail::drawing::host_table;

 public:
  /// A page with this title, and no section yet.
  explicit report(std::string title) : title_(std::move(title)) {}

  /// A paragraph of plain text.
  report& add_text(std::string_view text) & {
    body_ += detail::drawing::element("p", text);
    return *this;
  }

  /// A list, such as of what was left out. Without any notes there is no section.
  report& add_notes(const std::vector<std::string>& notes) & {
    std::string items;
    for (const std::string& note : notes) items += detail::drawing::element("li", note);
    return notes.empty() ? *this : add_section("Notes", "<ul>\n" + items + "</ul>\n");
  }

  /// A table by column, box plots, and any correlations.
  report& add_statistics(const table& x, const column_statistics& statistics,
                         const box_options& options = {}) & {
    return add_section("Statistics", statistics_section(x, statistics, options));
  }

  /// A table of the odd rows, the oddest first.
  report& add_outliers(const table& x, const outlier_list& outliers, const table_names& names = {}) & {
    const std::string heading = "Outliers (" + std::string(name_of(outliers.rule)) + ')';
    return add_section(heading, outliers_section(x, outliers, names));
  }

  /// The inertia, the planes, and the tables of variables and rows.
  report& add_pca(const table& x, const pca_interpretation& pca, const plane_options& options = {}) & {
    add_section("Axes", detail::drawing::inertia_section(pca));
    if (pca.axes() > 1) add_planes(x, pca, options);
    add_section("Variables", detail::drawing::variables_section(pca, options));
    return add_section("Rows", detail::drawing::rows_section(pca, options));
  }

  /// The principal plane and the correlation circle, in which the reader picks axes and hides points.
  report& add_planes(const table& x, const pca_interpretation& pca, const plane_options& options = {}) & {
    return add_section("Planes", explorer_section(x, pca, options, overview(pca, options)));
  }

  /// k-means' tables. `centroids` has a row for each cluster, and `names` are the variables'. Throws
  /// `invalid_input` for a label without a centroid.
  report& add_clusters(const table& centroids, const detail::label_list& labels,
                       const std::vector<std::string>& names = {}) & {
    return add_section("Clusters", centroids_section(centroids, as_clusters(labels), names));
  }

  /// The table and plot of what `score_cluster_counts` found.
  report& add_cluster_counts(const std::vector<cluster_count_score>& scores) & {
    return add_section("Number of clusters", detail::drawing::cluster_counts_section(scores));
  }

  /// A filter's scores. With impostors, also the ROC curve and thresholds.
  report& add_recognition(const named_scores& genuine, const named_scores& impostors = {}) & {
    return add_section("Recognition", detail::drawing::recognition_section(genuine, impostors));
  }

  // A temporary gives values, which outlive it.
  report add_text(std::string_view text) && { return std::move(add_text(text)); }
  report add_notes(const std::vector<std::string>& notes) && { return std::move(add_notes(notes)); }
  report add_statistics(const table& x, const column_statistics& statistics,
                        const box_options& options = {}) && {
    return std::move(add_statistics(x, statistics, options));
  }
  report add_outliers(const table& x, const outlier_list& outliers, const table_names& names = {}) && {
    return std::move(add_outliers(x, outliers, names));
  }
  report add_pca(const table& x, const pca_interpretation& pca, const plane_options& options = {}) && {
    return std::move(add_pca(x, pca, options));
  }
  report add_planes(const table& x, const pca_interpretation& pca, const plane_options& options = {}) && {
    return std::move(add_planes(x, pca, options));
  }
  report add_clusters(const table& centroids, const detail::label_list& labels,
                      const std::vector<std::string>& names = {}) && {
    return std::move(add_clusters(centroids, labels, names));
  }
  report add_cluster_counts(const std::vector<cluster_count_score>& scores) && {
    return std::move(add_cluster_counts(scores));
  }
  report add_recognition(const named_scores& genuine, const named_scores& impostors = {}) && {
    return std::move(add_recognition(genuine, impostors));
  }

  /// The text of the page.
  [[nodiscard]] std::string html() const {
    return detail::drawing::html_page(title_, (sections_ > 1 ? "<nav>" + links_ + "</nav>\n" : "") + body_);
  }

 private:
  report& add_section(std::string_view heading, std::string_view contents) {
    using detail::drawing::markup;
    ++sections_;
    links_ += markup("<a href=\"#section-", sections_, "\">", heading, "</a>\n");
    body_ += markup("<h2 id=\"section-", sections_, "\">", heading, "</h2>\n", contents);
    return *this;
  }

  std::string title_;
  std::string links_;
  std::string body_;
  int sections_ = 0;
};

}  // namespace paraxis::plot
