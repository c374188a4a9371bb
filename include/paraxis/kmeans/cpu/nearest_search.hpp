#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/kmeans/cpu/cluster_sums.hpp"
#include "paraxis/kmeans/cpu/point_distances.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/kmeans/cpu/centroid_filter.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

#define PARAXIS_SIMD_SOURCE "paraxis/kmeans/cpu/short_rows.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

namespace paraxis::detail::cpu {

/// Finds nearest centroids by dot products in `T`, and falls back to direct distances where rounding could
/// change the label.
template <class T>
class tile_search final : public nearest_search<T> {
 public:
  tile_search(const executor& cpu, const cluster_table<T>& table, index_t clusters, bool is_repeated)
      : cpu_(cpu),
        table_(table),
        clusters_(clusters),
        height_(tile_height_at<T>(cpu.simd)),
        filter_(empty_filter()),
        panels_(host_buffer<T>(filter_.groups, (table.cols() + 1) * filter_.group)),
        squared_lengths_(clusters),
        centroid_tiles_(tile_buffer<T>(ceil_div(clusters, height_), table.cols())),
        tiles_(tile_buffer<T>(cpu.threads, table.cols())),
        block_labels_(host_buffer<int>(cpu.threads, block_rows)) {
    filter_.panels = panels_.data();
    // Below this, scoring a row costs about as little as keeping its bound.
    if (is_repeated && clusters * (table.cols() + 5) >= 1024)
      bounds_ = host_buffer<hamerly_bound>(table.rows(), 1);
  }

  void run(const nearest_job<T>& job, const stage& stage) override {
    prepare(job.centroids);
    if (job.sums != nullptr && !sums_) sums_.emplace(cpu_, table_, clusters_);
    if (job.sums != nullptr && sums_->has_enough_segments()) {
      sums_->compute(job.sums, stage, [&](index_t first, index_t count, int worker) {
        int* labels = job.status != nullptr ? &block_labels_.ref()(worker, 0) : job.labels + first;
        label_block(first, count, labels, worker);
        return labels;
      });
      return;
    }
    const row_chunks chunks(table_.rows());
    for_chunks(cpu_, chunks, clusters_ * (table_.cols() + 5) / 4, stage, [&](index_t chunk, int worker) {
      const index_t end = chunks.first(chunk) + chunks.size(chunk);
      for (index_t first = chunks.first(chunk); first < end; first += block_rows)
        label_block(first, std::min(block_rows, end - first), job.labels + first, worker);
    });
    if (job.sums != nullptr) sums_->compute(job.sums, job.labels);
  }

 private:
  static constexpr index_t block_rows = cluster_sums<T>::block_rows;

  /// Hamerly's bounds (2010) as one number: a row's own centroid is nearer than any other by at least this.
  struct hamerly_bound {
    float distance;
    int label;
  };

  static constexpr double rounded_down = 1 - 0x1p-20;
  /// Up to this many centroids, short rows are scored in registers, without packing a tile.
  static constexpr index_t most_in_registers = 16;

  [[nodiscard]] centroid_filter<T> empty_filter() const {
    const index_t widest = with_simd(cpu_.simd, [](auto isa) { return widest_group(isa); });
    const index_t tiled = clusters_ > 4 ? widest : round_up(clusters_, 2);
    const index_t group = has_short_rows(table_) && clusters_ <= most_in_registers ? 1 : tiled;
    const auto roundings = static_cast<double>(table_.cols() + 8);
    return {nullptr, group, ceil_div(clusters_, group),
            static_cast<T>(std::expm1(roundings * epsilon_of<T> / 2)),
            static_cast<T>(4 * roundings * std::numeric_limits<T>::min())};
  }

  void prepare(const matrix_ref<const T>& centroids) {
    cpu_.for_rows(filter_.groups, panels_.cols(), [&](index_t first, index_t count) {
      for (index_t j = first * filter_.group; j < (first + count) * filter_.group; ++j)
        write_panel(j, j < clusters_ ? &centroids(j, 0) : nullptr);
    });
    cpu_.for_rows(centroid_tiles_.rows(), centroid_tiles_.cols(), [&](index_t first, index_t count) {
      for (index_t tile = first; tile < first + count; ++tile) {
        const row_list rows{tile * height_, std::min(height_, clusters_ - tile * height_)};
        with_simd(cpu_.simd, [&](auto isa) {
          pack_tile(isa, cluster_table<T>{centroids}, rows, &centroid_tiles_.ref()(tile, 0));
        });
      }
    });
    if (bounds_.data() != nullptr) measure_moves(centroids);
  }

  void write_panel(index_t cluster, const T* centroid) {
    T* panel = &panels_.ref()(cluster / filter_.group, cluster % filter_.group);
    double squares = 0;
    for (index_t col = 0; centroid != nullptr && col < table_.cols(); ++col) {
      const auto value = static_cast<T>((centroid[col] - table_.centre[col]) * table_.scale);
      panel[(col + 1) * filter_.group] = -value;
      squares += static_cast<double>(value) * value;
    }
    panel[0] = static_cast<T>((0.5 - filter_.error) * squares);
    if (centroid != nullptr) squared_lengths_[cluster] = squares;
    if (centroid != nullptr && squares < filter_.longest * filter_.longest) return;
    panel[0] = std::numeric_limits<T>::max();
    for (index_t col = 0; col < table_.cols(); ++col) panel[(col + 1) * filter_.group] = 0;
  }

  /// A bound drops by at most the move of the row's own centroid plus the longest move of any other.
  void measure_moves(const matrix_ref<const T>& centroids) {
    bound_drops_.assign(last_centroids_.empty() ? 0 : clusters_, 0);
    const cluster_table<T> before{.values = packed_ref(last_centroids_.data(), clusters_, table_.cols()),
                                  .scale = table_.scale};
    double longest[2] = {};
    for (index_t j = 0; j < std::ssize(bound_drops_); ++j) {
      bound_drops_[j] = std::sqrt(before.squared_distance(j, &centroids(j, 0))) *
                        (table_.scale / table_.distance_scale() / rounded_down);
      longest[1] = std::max(longest[1], std::min(bound_drops_[j], longest[0]));
      longest[0] = std::max(longest[0], bound_drops_[j]);
    }
    for (double& drop : bound_drops_) drop += drop == longest[0] ? longest[1] : longest[0];
    last_centroids_.assign(centroids.data, centroids.data + clusters_ * table_.cols());
  }

  /// Picking a row out of a column-major table costs about as much as scoring it against 64 centroids.
  [[nodiscard]] bool is_quicker_to_score_all(index_t open, index_t count) const {
    return table_.values.row_stride == 1 && count * (clusters_ + 8) < open * (clusters_ + 64);
  }

  void label_block(index_t first, index_t count, int* labels, int worker) const {
    index_t chosen[block_rows];
    index_t open = 0;
    if (bound_drops_.empty()) {
      open = count;
    } else {
      for (index_t i = 0; i < count; ++i) {
        hamerly_bound& known = bounds_.data()[first + i];
        known.distance =
            static_cast<float>(std::max(known.distance - bound_drops_[known.label], 0.0) * rounded_down);
        labels[i] = known.label;
        chosen[open] = first + i;
        open += known.distance >= std::numeric_limits<float>::min() ? 0 : 1;
      }
      if (is_quicker_to_score_all(open, count)) open = count;
    }
    for (index_t done = 0; done < open; done += height_) {
      if (filter_.group == 1) {
        done += with_simd(cpu_.simd, [&](auto isa) {
          return label_short_rows(isa, table_, filter_, first + done, count - done, labels + done);
        });
        if (done == count) break;
      }
      const row_list rows{first + done, std::min(height_, open - done),
                          open < count ? chosen + done : nullptr};
      label_tile(rows, first, labels, &tiles_.ref()(worker, 0));
    }
  }

  /// `labels` starts at the row `first`.
  void label_tile(const row_list& rows, index_t first, int* labels, T* tile) const {
    tile_scores<T> scores;
    const bool are_sure = with_simd(cpu_.simd, [&](auto isa) {
      pack_tile(isa, table_, rows, tile);
      return score_tile(isa, table_, filter_, tile, scores);
    });
    if (are_sure && bounds_.data() == nullptr) {
      std::copy_n(scores.labels, rows.count, labels + (rows.first - first));
      return;
    }
    for (index_t i = 0; i < rows.count; ++i) {
      const double length = scores.squared_length[i];
      const double best = scores.best[i];
      const double second = std::min<double>(scores.second[i], filter_.longest);
      const double margin =
          filter_.error * (length + 2 * squared_lengths_[scores.labels[i]]) + filter_.underflow;
      const bool is_sure = second - best > margin && length < filter_.longest;
      const int label = is_sure ? scores.labels[i] : measure_directly(rows[i], tile);
      labels[rows[i] - first] = label;
      if (bounds_.data() == nullptr) continue;
      const double distance = is_sure ? std::sqrt(std::max(length + 2 * (second - margin), 0.0)) -
                                            std::sqrt(std::max(length + 2 * (best + margin), 0.0))
                                      : 0;
      bounds_.data()[rows[i]] = {static_cast<float>(distance * rounded_down), std::max(label, 0)};
    }
  }

  [[nodiscard]] int measure_directly(index_t row, T* point) const {
    for (index_t col = 0; col < table_.cols(); ++col) point[col] = table_(row, col);
    double least = std::numeric_limits<double>::max();
    index_t nearest = no_cluster;
    double squares[tallest_tile];
    for (index_t first = 0; first < clusters_; first += height_) {
      with_simd(cpu_.simd, [&](auto isa) {
        measure_tile(isa, &centroid_tiles_.cref()(first / height_, 0), table_.cols(), point, table_.scale,
                     squares);
      });
      for (index_t i = 0; i < std::min(height_, clusters_ - first); ++i) {
        if (!is_finite(squares[i]) || squares[i] >= least) continue;
        least = squares[i];
        nearest = first + i;
      }
    }
    return static_cast<int>(nearest);
  }

  executor cpu_;
  cluster_table<T> table_;
  index_t clusters_;
  index_t height_;
  centroid_filter<T> filter_;
  buffer<T> panels_;
  std::vector<double> squared_lengths_;
  buffer<T> centroid_tiles_;
  buffer<T> tiles_;
  buffer<int> block_labels_;
  std::optional<cluster_sums<T>> sums_;
  buffer<hamerly_bound> bounds_;
  std::vector<T> last_centroids_;
  std::vector<double> bound_drops_;  ///< By label. Empty until the rows have bounds.
};

template <class T>
std::unique_ptr<nearest_search<T>> search_nearest(const executor& cpu, const cluster_table<T>& table,
                                                  index_t clusters, bool is_repeated) {
  return std::make_unique<tile_search<T>>(cpu, table, clusters, is_repeated);
}

}  // namespace paraxis::detail::cpu
