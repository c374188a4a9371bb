#pragma once

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>
#include <vector>

#include "paraxis/core/optional_count.hpp"
#include "paraxis/data/row_weights.hpp"
#include "paraxis/kmeans/scores/labelled_rows.hpp"
#include "paraxis/kmeans/scores/options.hpp"

namespace paraxis::detail {

/// Stratified sampling: for each cluster, a row's probability of being drawn for each unit of its weight. A
/// uniform sample would miss small clusters, which may be their neighbours' nearest, or leave them with one
/// row, which scores 0.
template <class T>
std::vector<double> sampling_rates(const labelled_rows<T>& rows, std::optional<index_t> sample_size) {
  constexpr double fewest_of_a_cluster = 32;
  std::vector<double> rates(rows.labels.count, std::numeric_limits<double>::infinity());
  if (!sample_size || rows.weighted.rows.positive <= *sample_size) return rates;
  const double even = static_cast<double>(*sample_size) / rows.weighted.scaled_total();
  for (const index_t cluster : rows.occupied)
    rates[cluster] = std::max(even, fewest_of_a_cluster / rows.weights[cluster]);
  return rates;
}

/// Owns what a `drawn_rows` points to.
class silhouette_sample {
 public:
  template <class T, cluster_kernels<T> K>
  silhouette_sample(const K& k, const labelled_rows<T>& whole, const silhouette_options& options) {
    const row_chunks chunks(whole.table.rows());
    const buffer<double> rates = upload(k, sampling_rates(whole, options.sample_size));
    const buffer<index_t> counts = k.template allocate<index_t>(chunks.count(), 1);
    // Its own stream, so that a fit with the same seed has not chosen the same rows.
    draw_by_cluster draw{chunks,
                         whole.table.weights,
                         whole.labels.of_row,
                         rates.data(),
                         substream(options.seed, spare_substream),
                         counts.data()};
    k.for_entries(chunks.count(), 1, draw);

    std::vector<index_t> starts = fetch(k, counts);
    const index_t size = std::accumulate(starts.begin(), starts.end(), index_t{0});
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), index_t{0});
    const buffer<index_t> places = upload(k, starts);
    rows_ = k.template allocate<index_t>(size, 1);
    labels_ = k.template allocate<int>(size, 1);
    weights_ = k.template allocate<double>(size, 1);
    positions_ = k.template allocate<double>(size, whole.table.cols());
    draw.places = places.data();
    draw.drawn = drawn();
    k.for_entries(chunks.count(), 1, draw);
    k.for_entries(positions_.cols(), size, gather_positions<T>{whole.table, rows_.data(), positions_.ref()});
    k.finish();
  }

  [[nodiscard]] drawn_rows drawn() const { return {rows_.data(), labels_.data(), weights_.data()}; }
  [[nodiscard]] matrix_ref<const double> positions() const { return positions_.cref(); }

 private:
  buffer<index_t> rows_;
  buffer<int> labels_;
  buffer<double> weights_;
  buffer<double> positions_;
};

/// The options' weights are not read: the rows have them.
template <class T, cluster_kernels<T> K>
double silhouette_of(const K& k, const labelled_rows<T>& rows, const silhouette_options& options) {
  const silhouette_sample sample(k, rows, options);
  const drawn_rows drawn = sample.drawn();
  const index_t clusters = rows.labels.count;
  const buffer<double> silhouettes = k.template allocate<double>(sample.positions().rows, 1);
  const auto score_block = [&](index_t first, const matrix_ref<const double>& distances) {
    const plain_table block(k, distances, drawn.weights);
    const buffer<double> sums = k.template allocate<double>(clusters, distances.cols + 1);
    sum_clusters(k, block.table(), drawn.labels, sums.ref());
    k.for_entries(distances.cols, 1,
                  take_silhouettes{sums.cref(), first, drawn, rows.table.weights, rows.weighted.scale,
                                   silhouettes.data()});
  };
  for_distance_blocks(k, sample.positions(), clusters, {options.progress, "silhouette"}, score_block);

  // Each cluster counts by its true weight, not by its share of the sample, which lowers the variance.
  const buffer<double> totals = totals_by_cluster(
      k, plain_table(k, silhouettes.cref(), drawn.weights).table(), {drawn.labels, clusters});
  double sum = 0;
  double weight = 0;
  for (const index_t cluster : rows.occupied) {
    if (totals.ref()(cluster, 1) == 0) continue;
    sum += rows.weights[cluster] * (totals.ref()(cluster, 0) / totals.ref()(cluster, 1));
    weight += rows.weights[cluster];
  }
  return sum / weight;
}

}  // namespace paraxis::detail
