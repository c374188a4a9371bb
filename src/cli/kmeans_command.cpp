#include "kmeans_command.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>

#include "centroid_file.hpp"
#include "class_counts.hpp"
#include "console.hpp"
#include "drawings.hpp"
#include "job.hpp"
#include "json_result.hpp"
#include "kmeans_fit.hpp"
#include "kmeans_summary.hpp"
#include "loaded_model.hpp"
#include "matrix_file.hpp"
#include "model_output.hpp"
#include "open_table.hpp"
#include "streamed_results.hpp"
#include "usable_rows.hpp"

namespace cli {
namespace {

const std::vector<std::string> kmeans_plots{"clusters", "choose-k"};

json or_null(std::optional<double> value) {
  return value ? json(*value) : json();
}

json table_keys(const paraxis::cluster_count_score& row) {
  json keys{{"clusters", row.clusters},
            {"inertia", row.inertia},
            {"silhouette", or_null(row.silhouette)},
            {"calinski_harabasz", or_null(row.calinski_harabasz)},
            {"davies_bouldin", or_null(row.davies_bouldin)},
            {"iterations", row.iterations},
            {"converged", row.converged}};
  if (row.accuracy) keys.update({{"accuracy", *row.accuracy}, {"adjusted_rand", or_null(row.adjusted_rand)}});
  return keys;
}

json kmeans_keys(const dataset& data, const kmeans_result& result) {
  json keys{{"rows", data.all_rows},           {"columns", data.part.variable_names()},
            {"clusters", result.sizes.size()}, {"centroids", result.centroids},
            {"sizes", result.sizes},           {"inertia", result.inertia},
            {"iterations", result.iterations}, {"converged", result.converged}};
  if (data.weights) keys["weights"] = result.weights;
  if (result.truth)
    keys.update({{"accuracy", result.truth->accuracy}, {"adjusted_rand", result.truth->adjusted_rand}});
  for (const paraxis::cluster_count_score& row : result.table) keys["table"].push_back(table_keys(row));
  return keys;
}

cluster_counts counts_for(const kmeans_settings& settings, const std::optional<centroid_file>& start) {
  const index_t given = start ? std::ssize(start->places) : 0;
  const cluster_counts counts = settings.counts.value_or(cluster_counts{given, given, false});
  if (start && counts.first != given)
    refuse("-k is ", counts.first, ", but the file of --init holds ", count_of(given, "centroid"));
  return counts;
}

void note_weights(const dataset& data, const kmeans_result& result) {
  const index_t unplaced = data.all_rows - std::reduce(result.sizes.begin(), result.sizes.end());
  if (unplaced > 0)
    print_finding(
        sentence("no cluster for ", count_of(unplaced, "row"), " of weight 0 with unusable values"));
  if (result.truth) print_note("--truth counts each row once, whatever its weight, even 0");
}

table_needs needs_of(const kmeans_settings& settings) {
  const bool is_range = settings.counts && settings.counts->is_range;
  return {is_range ? "a range of -k" : settings.pictures.flag_in_use(), true};
}

void choose_storage(dataset& data, const kmeans_settings& settings) {
  if (settings.scale != scaling::none || !settings.pictures.flag_in_use().empty()) data.widen();
  if (settings.scale != scaling::none) data.make_dense("--scale");
  if (settings.counts && settings.counts->is_range) data.make_dense("a range of -k");
  if (settings.options.max_cluster_size) data.make_dense("--max-cluster-size");
  if (settings.options.centroid == paraxis::centroid_kind::geometric) data.make_dense("--centroid geometric");
}

std::vector<int> labels_of(const dataset& piece, const loaded_model& model) {
  std::vector<int> labels(piece.part.rows(), -1);
  map_usable_rows(0, piece.part.rows(), [&](index_t first, index_t count) {
    const row_results found = model.map(middle_rows(piece.values, first, count));
    std::ranges::copy(std::get<std::vector<int>>(found), labels.begin() + first);
  });
  return labels;
}

/// Labels are found again in one more pass, for their file and for `--truth`. Capped ones cannot be, and
/// come from the fit.
kmeans_result fit_in_pieces(table_stream& stream, const kmeans_settings& settings, index_t clusters,
                            const std::optional<centroid_file>& start, matrix_file& labels_file) {
  kmeans_result result = fit_kmeans(stream, settings, clusters, start);
  if (!labels_file.is_wanted() && !settings.table.truth) return result;
  const loaded_model model(result.model, settings.backend);
  class_counts counts(clusters, settings.backend.reading_memory());
  index_t done = 0;
  const auto capped_labels = [&](index_t rows) {
    if ((done += rows) > std::ssize(result.labels)) refuse("the table has grown since it was fitted");
    return std::vector<int>(result.labels.begin() + done - rows, result.labels.begin() + done);
  };
  write_results(stream, "labels", labels_file, result_type::labels, {"cluster"}, [&](const dataset& piece) {
    std::vector<int> labels =
        settings.options.max_cluster_size ? capped_labels(piece.part.rows()) : labels_of(piece, model);
    if (settings.table.truth) counts.add(piece.part, labels);
    return labels;
  });
  if (settings.table.truth) result.truth = agreement_of(counts.gather());
  return result;
}

void run_kmeans(const kmeans_settings& settings) {
  check_kmeans_flags(settings);
  check_kmeans_options(settings.options);
  matrix_file labels_file("--labels", settings.labels);
  model_output model_file(settings.save);
  picture_files pictures(settings.pictures, kmeans_plots);
  if (pictures.wants("choose-k") && !(settings.counts && settings.counts->is_range))
    refuse("--plot choose-k needs a range of counts, such as -k 2-10");
  start_backend(settings.backend);

  opened_table table = open_table(settings.table, settings.backend, needs_of(settings));
  if (table.whole) choose_storage(*table.whole, settings);
  const dataset& data = table.whole ? *table.whole : table.stream->outline();
  std::optional<centroid_file> start;
  if (settings.init_file) start = read_centroids(*settings.init_file, settings.table.reading, data);
  const cluster_counts counts = counts_for(settings, start);
  const kmeans_result result = table.whole
                                   ? fit_kmeans(data, settings, counts, start)
                                   : fit_in_pieces(*table.stream, settings, counts.first, start, labels_file);
  data.print_warnings(result.warnings);
  if (data.weights) note_weights(data, result);

  if (table.whole) {
    if (labels_file.is_wanted()) labels_file.write_integers(result.labels, "cluster", data.part.row_labels());
    model_file.write(result.model, data, settings.table.missing);
    draw_kmeans({data, settings.table, settings.backend, settings.pictures, pictures}, result, settings.scale,
                kmeans_outcome(data, settings, result));
  } else {
    model_file.write(result.model, *table.stream, settings.table.missing);
  }
  print_result(settings.json ? json_result(kmeans_keys(data, result), settings.backend.kind, data.type(),
                                           result.fit_seconds)
                             : summarize_kmeans(data, settings, result));
  labels_file.commit();
  model_file.commit();
  pictures.commit();
}

}  // namespace

command kmeans_command() {
  const auto settings = std::make_shared<kmeans_settings>();
  settings->table.reads_narrow = true;
  settings->table.reads_sparse = true;
  return {
      "kmeans",
      "k-means clustering of a table's rows",
      "  paraxis kmeans rice.arff -k 2 --scale minmax --truth Class\n"
      "  paraxis kmeans sensors.csv -k 2-10 --scale standard --labels labels.csv\n"
      "  paraxis kmeans sensors.csv -k 2-10 --plot clusters.svg --plot choose-k:k.svg --report k.html\n"
      "  paraxis kmeans embeddings.npy -k 4096 --centroid spherical --starts 1 --backend cuda --json",
      {kmeans_flags(*settings), picture_flags(settings->pictures, kmeans_plots, picture_level::planes),
       selection_flags(settings->table), reading_flags(settings->table), backend_flags(settings->backend)},
      [settings] {
        share_table(settings->backend, obstacle_to_sharing(settings->table, needs_of(*settings)),
                    [&] { run_kmeans(*settings); });
      },
      true};
}

}  // namespace cli
