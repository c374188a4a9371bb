#include "kmeans_flags.hpp"

#include <filesystem>
#include <system_error>
#include <utility>

#include "console.hpp"
#include "model_output.hpp"

namespace cli {
namespace {

using paraxis::centroid_kind;
using paraxis::kmeans_init;
using paraxis::kmeans_method;

cluster_counts parse_counts(const std::string& text) {
  const std::size_t dash = text.find('-');
  const bool is_range = dash != std::string::npos;
  const index_t first = to_number<index_t>(text.substr(0, dash)).value_or(0);
  const index_t last = is_range ? to_number<index_t>(text.substr(dash + 1)).value_or(0) : first;
  if (first < 1 || last < first) {
    refuse("-k takes a number of clusters from 1 up, or a rising range such as 2-10, not ", quote(text));
  }
  return {first, last, is_range};
}

void set_init(kmeans_settings& settings, const std::string& text) {
  std::error_code fault;
  if (text == "kmeans++" || text == "k-means++") {
    settings.options.init = kmeans_init::plus_plus;
  } else if (text == "scalable") {
    settings.options.init = kmeans_init::scalable;
  } else if (text == "random") {
    settings.options.init = kmeans_init::random;
  } else if (text == "automatic") {
    settings.options.init = kmeans_init::automatic;
  } else if (std::filesystem::exists(text, fault) || fault) {
    settings.init_file = text;
  } else {
    refuse("--init takes automatic, kmeans++, scalable, random or a file, and there is no file ",
           quote(text));
  }
}

void check_init_file(const kmeans_settings& settings) {
  if (settings.counts && settings.counts->is_range) {
    refuse("--init FILE sets the number of clusters, so -k cannot be a range");
  }
  if (settings.options.starts.value_or(1) > 1)
    print_note("--starts has no effect on --init FILE, which is one start");
}

}  // namespace

std::string_view name_of(scaling scale) {
  if (scale == scaling::none) return "none";
  return scale == scaling::minmax ? "minmax" : "standard";
}

flag_group kmeans_flags(kmeans_settings& settings) {
  paraxis::kmeans_options& options = settings.options;
  return {
      "k-means",
      {{"-k,--clusters", "K|LOW-HIGH", "The number of clusters, or a range of them to compare",
        [&settings](const std::string& text) { settings.counts = parse_counts(text); }},
       choice_flag<kmeans_method>(
           "--method", "How to improve the centroids (default automatic)", options.method,
           {kmeans_method::automatic, kmeans_method::lloyd, kmeans_method::moving_average}),
       number_flag<index_t>("--passes", "N", "Time against quality: moving averages read the table N times",
                            options.passes, 1),
       number_flag<index_t>("--max-cluster-size", "N", "Give no cluster more than N rows",
                            options.max_cluster_size, 1),
       {"--init", "automatic|kmeans++|scalable|random|FILE",
        "How to start; FILE holds a centroid a row, in the table's units",
        [&settings](const std::string& text) { set_init(settings, text); }},
       number_flag<index_t>("--starts", "N", "Keep the best of N starts (default 10 for lloyd, else 1)",
                            options.starts, 1),
       number_flag<index_t>("--max-iter", "N", "At most N steps a start (default 300)",
                            options.max_iterations, 1),
       number_flag<double>("--tol", "T",
                           "Stop at a squared shift under T times the mean variance (default 1e-4)",
                           options.tol),
       choice_flag<scaling>("--scale", "Scale each variable first (default none)", settings.scale,
                            {scaling::none, scaling::minmax, scaling::standard}),
       number_flag<double>("--ddof", "D", "For --scale standard: divide by the rows less D (default 1)",
                           settings.ddof),
       choice_flag<centroid_kind>("--centroid", "What stands for a cluster (default mean)", options.centroid,
                                  {centroid_kind::mean, centroid_kind::geometric, centroid_kind::spherical}),
       number_flag<index_t>("--batch-size", "N", "Moving averages, on about N rows at a time",
                            options.batch_size, 1),
       text_flag("--truth", "COLUMN", "Judge the clusters against this column's classes",
                 settings.table.truth),
       text_flag("--labels", "OUT", "Write the rows' clusters, from 0, to a .csv or .npy file",
                 settings.labels),
       save_flag(settings.save),
       json_flag(settings.json)}};
}

void check_kmeans_flags(const kmeans_settings& settings) {
  if (settings.init_file) {
    check_init_file(settings);
  } else if (!settings.counts) {
    refuse("kmeans needs -k K, the number of clusters, or a range to compare, such as -k 2-10");
  }
  if (settings.scale == scaling::standard && settings.options.centroid == centroid_kind::geometric) {
    refuse(
        "--centroid geometric needs positive values, which --scale standard never gives; use --scale minmax");
  }
  if (settings.ddof && settings.scale != scaling::standard) {
    print_note("--ddof has no effect without --scale standard");
  }
}

}  // namespace cli
