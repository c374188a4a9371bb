#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/kmeans/cpu/point_distances.hpp"
#include "paraxis/kmeans/cpu/row_filter.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/kmeans/cpu/centroid_filter.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

#define PARAXIS_SIMD_SOURCE "paraxis/kmeans/cpu/short_rows.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

namespace paraxis::detail::cpu {

/// Finds nearest centroids by dot products in `T`, and falls back to direct distances where rounding could
/// change the label. It leaves no row undecided.
template <class T>
class tile_filter final : public row_filter<T> {
 public:
  tile_filter(const executor& cpu, const cluster_table<T>& table, index_t most_clusters)
      : cpu_(cpu),
        table_(table),
        height_(tile_height_at<T>(cpu.simd)),
        filter_(empty_filter(most_clusters)),
        panels_(host_buffer<T>(filter_.groups, (table.cols() + 1) * filter_.group)),
        squared_lengths_(filter_.groups * filter_.group),
        centroid_tiles_(tile_buffer<T>(ceil_div(most_clusters, height_), table.cols())),
        tiles_(tile_buffer<T>(cpu.threads, table.cols())) {
    filter_.panels = panels_.data();
  }

  void prepare(const matrix_ref<const T>& centroids) override {
    clusters_ = centroids.rows;
    filter_.groups = ceil_div(clusters_, filter_.group);
    cpu_.for_rows(filter_.groups, panels_.cols(), [&](index_t first, index_t count) {
      for (index_t j = first * filter_.group; j < (first + count) * filter_.group; ++j)
        write_panel(j, j < clusters_ ? &centroids(j, 0) : nullptr);
    });
    cpu_.for_rows(ceil_div(clusters_, height_), centroid_tiles_.cols(), [&](index_t first, index_t count) {
      for (index_t tile = first; tile < first + count; ++tile) {
        const row_list rows{tile * height_, std::min(height_, clusters_ - tile * height_)};
        with_simd(cpu_.simd, [&](auto isa) {
          pack_tile(isa, cluster_table<T>{centroids}, rows, &centroid_tiles_.ref()(tile, 0));
        });
      }
    });
  }

  void label(const row_list& rows, const label_sink& out, int worker) override {
    const bool stays_in_registers = filter_.group == 1 && rows.chosen == nullptr && out.bounds == nullptr;
    for (index_t done = 0; done < rows.count; done += height_) {
      if (stays_in_registers) {
        done += with_simd(cpu_.simd, [&](auto isa) {
          return label_short_rows(isa, table_, filter_, rows.first + done, rows.count - done,
                                  &out.label(rows.first + done));
        });
        if (done == rows.count) break;
      }
      label_tile(rows.part(done, height_), out, &tiles_.ref()(worker, 0));
    }
  }

  void bound_below(const row_list& rows, double* squares, int worker) override {
    for (index_t done = 0; done < rows.count; done += height_) {
      const row_list part = rows.part(done, height_);
      tile_scores<T> scores;
      score(part, &tiles_.ref()(worker, 0), scores);
      for (index_t i = 0; i < part.count; ++i) {
        const double length = scores.squared_length[i];
        const double best = std::min<double>(scores.best[i], filter_.longest);
        squares[done + i] = length < filter_.longest ? length + 2 * (best - margin_of(scores, i)) : 0;
      }
    }
  }

  [[nodiscard]] index_t height() const override { return height_; }

 private:
  /// Up to this many centroids, short rows are scored in registers, without packing a tile.
  static constexpr index_t most_in_registers = 16;

  [[nodiscard]] centroid_filter<T> empty_filter(index_t clusters) const {
    const index_t widest = with_simd(cpu_.simd, [](auto isa) { return widest_group(isa); });
    const index_t tiled = clusters > 4 ? widest : round_up(clusters, 2);
    const bool is_short = with_simd(cpu_.simd, [&](auto isa) { return has_short_rows(isa, table_); });
    const index_t group = is_short && clusters <= most_in_registers ? 1 : tiled;
    const auto roundings = static_cast<double>(table_.cols() + 8);
    return {nullptr, group, ceil_div(clusters, group),
            static_cast<T>(std::expm1(roundings * epsilon_of<T> / 2)),
            static_cast<T>(4 * roundings * std::numeric_limits<T>::min())};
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

  /// Returns whether every label is certain.
  bool score(const row_list& rows, T* tile, tile_scores<T>& scores) const {
    return with_simd(cpu_.simd, [&](auto isa) {
      pack_tile(isa, table_, rows, tile);
      return score_tile(isa, table_, filter_, tile, scores);
    });
  }

  [[nodiscard]] double margin_of(const tile_scores<T>& scores, index_t i) const {
    return filter_.error * (scores.squared_length[i] + 2 * squared_lengths_[scores.labels[i]]) +
           filter_.underflow;
  }

  void label_tile(const row_list& rows, const label_sink& out, T* tile) const {
    tile_scores<T> scores;
    if (score(rows, tile, scores) && out.bounds == nullptr && rows.chosen == nullptr) {
      std::copy_n(scores.labels, rows.count, &out.label(rows.first));
      return;
    }
    for (index_t i = 0; i < rows.count; ++i) {
      const double length = scores.squared_length[i];
      const double best = scores.best[i];
      const double second = std::min<double>(scores.second[i], filter_.longest);
      const double margin = margin_of(scores, i);
      const bool is_sure = second - best > margin && length < filter_.longest;
      const int label = is_sure ? scores.labels[i] : measure_directly(rows[i], tile);
      out.label(rows[i]) = label;
      if (out.bounds == nullptr) continue;
      out.bounds[rows[i]] = is_sure ? row_bound::from_squares(label, length + 2 * (best + margin),
                                                              length + 2 * (second - margin))
                                    : row_bound{std::max(label, 0)};
    }
  }

  [[nodiscard]] int measure_directly(index_t row, T* point) const {
    for (index_t col = 0; col < table_.cols(); ++col) point[col] = table_(row, col);
    nearest_so_far nearest;
    for (index_t first = 0; first < clusters_; first += height_) {
      nearest.meet(cpu_.simd, table_, point, row_list{0, clusters_}.part(first, height_),
                   &centroid_tiles_.cref()(first / height_, 0));
    }
    return nearest.label;
  }

  executor cpu_;
  cluster_table<T> table_;
  index_t clusters_ = 0;
  index_t height_;
  centroid_filter<T> filter_;
  buffer<T> panels_;
  std::vector<double> squared_lengths_;
  buffer<T> centroid_tiles_;
  buffer<T> tiles_;
};

}  // namespace paraxis::detail::cpu
