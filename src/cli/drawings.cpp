#include "drawings.hpp"

#include <algorithm>
#include <cmath>
#include <paraxis/plot.hpp>
#include <sstream>

#include "as_eigen.hpp"
#include "console.hpp"
#include "hiding.hpp"
#include "pca_fit.hpp"
#include "stats_fit.hpp"

namespace cli {
namespace {

namespace plot = paraxis::plot;

template <class Draw>
auto with_values(const dataset& data, Draw draw) {
  return data.visit([&](const auto& x) { return draw(cells_of(x)); });
}

drawing_job with_data(const drawing_job& job, const dataset& data) {
  return {data, job.table, job.backend, job.pictures, job.files};
}

template <class Options>
Options titled(Options options, const picture_settings& pictures) {
  options.title = pictures.title;
  return options;
}

plot::box_options box_options_of(const drawing_job& job, double factor = 1.5) {
  const selection& part = job.data.part;
  return {part.variable_names(), hidden_variables(part, job.pictures, part.variable_columns()),
          job.data.weights ? job.data.weights->view : paraxis::row_weights(), factor};
}

void write_boxes(const drawing_job& job, const paraxis::column_statistics& statistics, double factor = 1.5) {
  job.files.write("boxes", [&] {
    const plot::box_options options = titled(box_options_of(job, factor), job.pictures);
    return with_values(job.data, [&](const auto& x) { return plot::boxes(x, statistics, options); });
  });
}

/// It ends with the notes and warnings that the terminal has shown.
void write_report(picture_files& files, const std::string& title,
                  const std::function<void(plot::report&)>& fill) {
  files.write(picture_files::report, [&] {
    plot::report page(title);
    fill(page);
    return page.add_notes(remarks_so_far()).html();
  });
}

void write_report(const drawing_job& job, const std::string& subject,
                  const std::function<void(plot::report&)>& fill) {
  write_report(job.files, job.pictures.report_title(subject, job.table.file), fill);
}

void add_lines(plot::report& page, const std::string& text) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) page.add_text(line + '.');
}

void add_statistics(plot::report& page, const drawing_job& job, const paraxis::column_statistics& statistics,
                    double factor = 1.5) {
  with_values(job.data,
              [&](const auto& x) { page.add_statistics(x, statistics, box_options_of(job, factor)); });
  if (job.data.has_gaps)
    page.add_text("Missing cells count only in the correlations, as their columns' means.");
}

void add_outliers(plot::report& page, const dataset& data, const paraxis::outlier_list& found) {
  with_values(data, [&](const auto& x) { page.add_outliers(x, found, data.part.names()); });
}

index_t complete_rows(const dataset& data) {
  const auto count = [](const auto& x) { return (!as_eigen(x).array().isNaN().rowwise().any()).count(); };
  return data.has_gaps ? visit_real(count, data.values) : data.part.rows();
}

/// Distances say nothing unless the rows outnumber the dimensions, and in a sparse table every entry is odd.
void add_usual_outliers(plot::report& page, const drawing_job& job, const paraxis::pca_interpretation& pca) {
  if (job.data.sparse) return;
  add_outliers(page, job.data, find_outliers(job.data, {}, job.backend));
  if (complete_rows(job.data) > job.data.part.variables() + 1 && pca.variance_ratio[0] > 0)
    add_outliers(
        page, job.data,
        find_outliers(job.data, {.rule = paraxis::outlier_rule::mahalanobis, .ddof = usual_ddof(job.data)},
                      job.backend));
}

/// Of the table as k-means saw it, with the clusters as categories.
paraxis::pca_interpretation principal_axes(const drawing_job& job, const kmeans_result& result,
                                           scaling scale) {
  const selection& part = job.data.part;
  const index_t most = std::min(part.rows() - 1, part.variables());
  paraxis::pca_options options{.components = std::min(most, axes_to_interpret(job.pictures.axes)),
                               .standardize = scale != scaling::none,
                               .ddof = 0};
  if (scale == scaling::minmax) {
    const auto found = describe(job.data, {.ddof = 0, .correlation = false}, job.backend);
    for (index_t col = 0; col < part.variables(); ++col) {
      const double share = found.deviation[col] / 2 / (found.maximum[col] / 2 - found.minimum[col] / 2);
      options.column_weights.push_back(share > 0 ? share * share : 1);
    }
  }
  const auto plan = [&](const pca_result& fit) {
    require_axes(job.pictures.axes, std::ssize(fit.variances));
    return paraxis::interpret_options{.axes = std::ssize(fit.variances),
                                      .names = part.names(),
                                      .categorical_variables = {plot::as_clusters(result.labels)}};
  };
  return fit_pca(job.data, options, job.backend, {.interpretation = true, .plan = plan})
      .interpretation.value_or(paraxis::pca_interpretation());
}

}  // namespace

void prepare_for_pictures(dataset& data, const picture_settings& pictures) {
  if (data.is_filled && !pictures.flag_in_use().empty())
    data.make_dense(pictures.flag_in_use() + " with --missing mean");
}

void draw_statistics(const drawing_job& job, const paraxis::column_statistics& statistics, double ddof) {
  if (job.data.is_filled && job.files.is_wanted()) {
    const dataset given = job.data.with_gaps();
    const auto found =
        describe(given, {.ddof = ddof, .correlation = statistics.correlation.size() > 0}, job.backend);
    return draw_statistics(with_data(job, given), found, ddof);
  }
  write_boxes(job, statistics);
  write_report(job, "Statistics", [&](plot::report& page) { add_statistics(page, job, statistics); });
}

void draw_outliers(const drawing_job& job, const paraxis::outlier_list& outliers) {
  const auto statistics =
      describe(job.data, {.ddof = usual_ddof(job.data), .correlation = false}, job.backend);
  const double factor = outliers.rule == paraxis::outlier_rule::iqr ? outliers.factor.value_or(0) : 1.5;
  write_boxes(job, statistics, factor);
  write_report(job, "Outliers", [&](plot::report& page) {
    add_outliers(page, job.data, outliers);
    add_statistics(page, job, statistics, factor);
  });
}

void draw_pca(const drawing_job& job, const paraxis::pca_interpretation& pca, double ddof,
              const std::optional<dropped_outliers>& dropped) {
  const plot::plane_options options = plane_options_of(job.data.part, job.pictures);
  const plot::plane_options alone = titled(options, job.pictures);
  job.files.write("overview", [&] { return plot::overview(pca, alone); });
  job.files.write("plane", [&] { return plot::principal_plane(pca, alone); });
  job.files.write("circle", [&] { return plot::correlation_circle(pca, alone); });
  job.files.write("biplot", [&] { return plot::biplot(pca, alone); });
  job.files.write("residuals", [&] { return plot::residuals(pca, alone); });
  job.files.write("scree", [&] { return plot::scree(pca.variance_ratio, {job.pictures.title}); });
  if (!job.files.wants("boxes") && !job.files.wants(picture_files::report)) return;

  const dataset given = job.data.with_gaps();
  const drawing_job unfilled = with_data(job, given);
  const auto statistics = describe(given, {.ddof = ddof, .correlation = suits_report(given)}, job.backend);
  write_boxes(unfilled, statistics);
  write_report(job, "PCA", [&](plot::report& page) {
    with_values(job.data, [&](const auto& x) { page.add_pca(x, pca, options); });
    add_statistics(page, unfilled, statistics);
    if (!dropped) return add_usual_outliers(page, unfilled, pca);
    add_outliers(page, dropped->before, dropped->found);
    if (!dropped->found.rows.empty()) page.add_text("These rows were left out of all that is above.");
  });
}

void draw_kmeans(const drawing_job& job, const kmeans_result& result, scaling scale,
                 const std::string& outcome) {
  const selection& part = job.data.part;
  const bool has_plane = part.variables() > 1 && part.rows() > 2;
  if (job.files.wants("clusters") && !has_plane)
    refuse("--plot: a plane needs at least 2 variables and 3 rows");
  job.files.write("choose-k", [&] { return plot::cluster_counts(result.table, {job.pictures.title}); });
  if (!job.files.wants("clusters") && !job.files.wants(picture_files::report)) return;

  const plot::plane_options options = plane_options_of(part, job.pictures);
  const auto pca = has_plane ? principal_axes(job, result, scale) : paraxis::pca_interpretation();
  job.files.write("clusters",
                  [&] { return plot::clusters(pca, result.labels, titled(options, job.pictures)); });
  write_report(job, "k-means", [&](plot::report& page) {
    add_lines(page, outcome);
    if (!result.table.empty()) page.add_cluster_counts(result.table);
    const auto centroid = [&](index_t row, index_t col) { return result.centroids[row][col]; };
    page.add_clusters(Eigen::MatrixXd::NullaryExpr(std::ssize(result.centroids), part.variables(), centroid),
                      result.labels, part.variable_names());
    if (has_plane) with_values(job.data, [&](const auto& x) { page.add_planes(x, pca, options); });
  });
}

void draw_recognition(picture_files& files, const picture_settings& pictures, const std::string& outcome,
                      const plot::named_scores& test, const plot::named_scores& impostors) {
  files.write("roc", [&] { return plot::roc({test.scores, impostors.scores}, {pictures.title}); });
  write_report(files, pictures.title.empty() ? "Recognition filter" : pictures.title,
               [&](plot::report& page) {
                 add_lines(page, outcome);
                 page.add_recognition(test, impostors);
               });
}

void draw_singular_values(picture_files& files, const picture_settings& pictures,
                          const std::vector<double>& values) {
  files.write("singular-values", [&] { return plot::singular_values(values, {pictures.title}); });
}

}  // namespace cli
