#pragma once

#include <algorithm>
#include <atomic>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/kmeans/centroid_panels.hpp"
#include "paraxis/kmeans/sparse/kernels.hpp"
#include "paraxis/primitives/blas/cpu/unpacked_gemm.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/kmeans/cpu/rank_centroids.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

namespace paraxis::detail::cpu {

/// One thread's way through some rows. It scores a block of them at a time, with centroids in the lanes, so
/// that a single row wastes none.
template <class T>
class centroid_ranker {
 public:
  centroid_ranker(simd_level simd, const cluster_table<T>& table, const centroid_panels<T>& centroids,
                  const ranking<T>& out)
      : simd_(simd),
        table_(table),
        centroids_(centroids),
        out_(out),
        groups_(centroids.groups_for(out.labels.cols)),
        rows_(host_buffer<double>(block_rows(), table.cols())),
        framed_(host_buffer<float>(rows_.rows(), table.cols() + 1)),
        scores_(host_buffer<float>(rows_.rows() + 2, centroids.padded_count())),
        list_(host_buffer<ranked_centroid>(1, centroids.points.rows + 1)) {}

  /// Returns whether every result is finite.
  [[nodiscard]] bool run() const {
    bool are_finite = true;
    for (index_t first = 0; first < table_.rows(); first += rows_.rows()) {
      const index_t count = std::min(rows_.rows(), table_.rows() - first);
      double squared_lengths[tallest_block];
      read_rows(first, count);
      score_rows(count, squared_lengths);
      for (index_t i = 0; i < count; ++i) {
        const index_t listed = list_candidates(&scores_.cref()(i, 0), squared_lengths[i]);
        if (!write_first(first + i, &rows_.cref()(i, 0), listed)) are_finite = false;
      }
    }
    return are_finite;
  }

 private:
  static constexpr index_t tallest_block = 48;
  static constexpr index_t longest_counted = 32;
  static constexpr index_t width = centroid_panels<T>::width;

  /// Their scores stay in an L2 cache, unless so few rows would not pay for reading the panels.
  [[nodiscard]] index_t block_rows() const {
    const index_t cached = (index_t{1} << 17) / centroids_.padded_count() / 6 * 6;
    return std::min(std::clamp<index_t>(cached, 12, tallest_block), table_.rows());
  }

  /// Whether the filter could save anything: centroids are measured eight at a time.
  [[nodiscard]] bool is_filtered() const { return centroids_.points.rows > round_up(out_.labels.cols, 8); }

  void read_rows(index_t first, index_t count) const {
    const cluster_table<T> block = table_.middle_rows(first, count);
    const matrix_ref<double> to = rows_.ref();
    block.values.visit([=](const auto& stored) {
      for_each_stored(
          stored, [=](index_t row, index_t col) { to(row, col) = block.normalised(stored(row, col), row); });
    });
  }

  void score_rows(index_t count, double* squared_lengths) const {
    const index_t cols = table_.cols();
    with_simd(simd_, [&](auto isa) {
      for (index_t i = 0; i < count; ++i)
        squared_lengths[i] =
            frame_row(isa, &rows_.cref()(i, 0), cols, table_.centre, table_.scale, &framed_.ref()(i, 0));
      for (index_t first = 0; is_filtered() && first < centroids_.points.rows; first += width) {
        score_panel(isa, framed_.cref().middle_rows(0, count),
                    packed_ref(centroids_.panels + first * centroids_.depth(), cols + 1, width),
                    scores_.ref().block(0, first, count, width));
      }
    });
  }

  /// At least the mth least score. It leaves the groups' minima in `minima`.
  float bound_scores(const float* scores, float* minima) const {
    const index_t m = out_.labels.cols;
    with_simd(simd_, [&](auto isa) { group_minima(isa, scores, scores_.cols(), groups_, minima); });
    if (groups_ == width) return with_simd(simd_, [&](auto isa) { return mth_least<width>(isa, minima, m); });
    float* const copy = minima + scores_.cols();
    std::nth_element(copy, copy + m - 1, std::copy_n(minima, groups_, copy));
    return copy[m - 1];
  }

  /// Lists the centroids that could be among the first m, and returns their number.
  index_t list_candidates(const float* scores, double squared_length) const {
    ranked_centroid* const list = list_.data();
    const index_t clusters = centroids_.points.rows;
    if (!is_filtered() || !centroids_.can_filter(squared_length)) {
      for (index_t cluster = 0; cluster < clusters; ++cluster)
        list[cluster].label = static_cast<int>(cluster);
      return clusters;
    }
    float* const minima = &scores_.ref()(rows_.rows(), 0);
    const double limit = centroids_.score_limit(bound_scores(scores, minima), squared_length);
    const index_t groups = groups_;
    index_t listed = 0;
    for (index_t first = 0; first < groups; first += width) {
      index_t open[width];
      index_t opened = 0;
      for (index_t group = first; group < first + width; ++group) {
        open[opened] = group;
        opened += minima[group] <= limit ? 1 : 0;
      }
      for (index_t i = 0; i < opened; ++i) {
        for (index_t cluster = open[i]; cluster < clusters; cluster += groups) {
          list[listed].label = static_cast<int>(cluster);
          listed += scores[cluster] <= limit ? 1 : 0;
        }
      }
    }
    return listed;
  }

  [[nodiscard]] bool write_first(index_t row, const double* values, index_t listed) const {
    ranked_centroid* const list = list_.data();
    const double scale = table_.distance_scale();
    with_simd(simd_, [&](auto isa) { measure_listed(isa, values, centroids_.points, scale, list, listed); });
    for (index_t i = 0; i < listed; ++i) list[i].key = centroids_.key(list[i].key, list[i].label);
    ranked_centroid room[longest_counted];
    const ranked_centroid* const sorted = listed <= longest_counted ? room : list;
    if (sorted == room) {
      with_simd(simd_, [&](auto isa) { sort_by_counting(isa, list, listed, room); });
    } else {
      std::sort(list, list + listed);
    }
    bool are_finite = true;
    for (index_t place = 0; place < out_.labels.cols; ++place) {
      if (!out_.write(row, place, sorted[place], scale)) are_finite = false;
    }
    return are_finite;
  }

  simd_level simd_;
  cluster_table<T> table_;
  centroid_panels<T> centroids_;
  ranking<T> out_;
  index_t groups_;
  buffer<double> rows_;
  buffer<float> framed_;
  buffer<float> scores_;  ///< A row for each of a block's, and then two for the groups' minima.
  buffer<ranked_centroid> list_;
};

/// Few rows make one task for each thread that they can keep busy. Many make several, of whole tiles.
template <class T>
partition ranking_tasks(index_t rows, const centroid_panels<T>& centroids, index_t threads) {
  // Fewer multiplications than this take no longer than waking a thread.
  constexpr index_t least_work = index_t{1} << 20;
  constexpr index_t tiles = 24;
  const index_t fewest_rows =
      std::max<index_t>(ceil_div(least_work, centroids.padded_count() * (centroids.points.cols + 128)), 4);
  const index_t share = ceil_div(rows, std::clamp<index_t>(rows / fewest_rows, 1, threads));
  if (share <= 2 * tiles) return {rows, std::max<index_t>(share, 1)};
  return {rows, round_up(std::max(2 * fewest_rows, std::min<index_t>(ceil_div(share, 4), 1536)), tiles)};
}

template <class T>
bool rank_centroids(const executor& cpu, const cluster_table<T>& table, const centroid_panels<T>& centroids,
                    const ranking<T>& out, const stage& stage) {
  if (table.is_sparse())
    return sparse_clustering<T, executor>::rank_centroids(cpu, table, centroids.points, out, stage);
  const partition tasks = ranking_tasks(table.rows(), centroids, cpu.threads);
  std::atomic<bool> are_finite = true;
  cpu.for_each(tasks.count(), stage, [&](index_t task, int /*worker*/) {
    const index_t first = tasks.first(task);
    const index_t count = tasks.size(task);
    if (!centroid_ranker<T>(cpu.simd, table.middle_rows(first, count), centroids,
                            out.middle_rows(first, count))
             .run())
      are_finite = false;
  });
  return are_finite;
}

}  // namespace paraxis::detail::cpu
