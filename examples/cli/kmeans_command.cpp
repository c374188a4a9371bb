#include "kmeans_command.hpp"

#include <algorithm>
#include <memory>
#include <optional>

#include "centroid_file.hpp"
#include "console.hpp"
#include "drawings.hpp"
#include "json_result.hpp"
#include "kmeans_fit.hpp"
#include "kmeans_summary.hpp"
#include "matrix_file.hpp"
#include "model_output.hpp"

namespace cli {
namespace {

const std::vector<std::string> kinds{"clusters", "choose-k"};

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
  json keys{{"rows", data.part.rows()},        {"columns", data.part.variable_names()},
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

void note_weights(const kmeans_result& result) {
  const index_t unplaced = std::ranges::count(result.labels, -1);
  if (unplaced > 0)
    print_note(sentence("no cluster for ", count_of(unplaced, "row"), " of weight 0 with unusable values"));
  if (result.truth) print_note("--truth counts each row once, whatever its weight, even 0");
}

void run_kmeans(const kmeans_settings& settings) {
  check_kmeans_flags(settings);
  check_kmeans_options(settings.options);
  matrix_file labels_file("--labels", settings.labels, settings.table.file);
  model_output model_file(settings.save, settings.table.file);
  picture_files pictures(settings.pictures, kinds, settings.table.file);
  if (pictures.wants("choose-k") && !(settings.counts && settings.counts->is_range))
    refuse("--plot choose-k needs a range of counts, such as -k 2-10");
  start_backend(settings.backend);

  const dataset data = load_dataset(settings.table, settings.backend);
  std::optional<centroid_file> start;
  if (settings.init_file) start = read_centroids(*settings.init_file, settings.table.reading, data);
  const kmeans_result result = fit_kmeans(data, settings, counts_for(settings, start), start);
  const std::vector<std::string> warnings = data.describe(result.warnings);
  for (const std::string& warning : warnings) print_warning(warning);
  if (data.weights) note_weights(result);

  if (labels_file.is_wanted()) labels_file.write_integers(result.labels, "cluster", data.part.row_labels());
  model_file.write(result.model, data, settings.table.missing);
  draw_kmeans({data, settings.table, settings.backend, settings.pictures, pictures}, result, settings.scale,
              kmeans_outcome(data.part, settings, result));
  print_result(settings.json ? json_result(kmeans_keys(data, result), settings.backend.kind, data.type(),
                                           warnings, result.fit_seconds)
                             : summarize_kmeans(data.part, settings, result));
  labels_file.commit();
  model_file.commit();
  pictures.commit();
}

}  // namespace

command kmeans_command() {
  const auto settings = std::make_shared<kmeans_settings>();
  return {
      "kmeans",
      "k-means clustering of a table's rows",
      "  paraxis kmeans rice.arff -k 2 --scale minmax --truth Class\n"
      "  paraxis kmeans sensors.csv -k 2-10 --scale standard --labels labels.csv\n"
      "  paraxis kmeans sensors.csv -k 2-10 --plot clusters.svg --plot choose-k:k.svg --report k.html\n"
      "  paraxis kmeans embeddings.npy -k 4096 --centroid spherical --starts 1 --backend cuda --json",
      {kmeans_flags(*settings), picture_flags(settings->pictures, kinds, picture_level::planes),
       selection_flags(settings->table), reading_flags(settings->table), backend_flags(settings->backend)},
      [settings] { run_kmeans(*settings); }};
}

}  // namespace cli
