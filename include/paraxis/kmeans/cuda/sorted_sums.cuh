#pragma once

#include <algorithm>
#include <bit>

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/kmeans/cluster_table.hpp"

// A deterministic segmented reduction, for any number of clusters. The rows are sorted by label and cut into
// equal pieces, which balances the load whatever the clusters' sizes.
namespace paraxis::detail::cuda {

/// Rows stably sorted by label. Those with no label come last.
struct rows_by_label {
  buffer<int> labels;
  buffer<index_t> rows;
  buffer<index_t> starts;  ///< Where each cluster starts, and then where the last one ends.
};

rows_by_label sort_by_label(const session& gpu, const int* labels, const double* weights, index_t rows,
                            index_t clusters);

/// Piece p's part of cluster c is row p + c of `parts`: along the sorted rows, one of the two always rises.
template <class T, class Stored>
struct sum_pieces {
  cluster_table<T> table;
  matrix_ref<const Stored> stored;  ///< The table's values.
  const int* labels;
  const index_t* rows;
  const index_t* labelled;
  index_t piece_length;
  matrix_ref<double> parts;

  __device__ void operator()(index_t thread) const {
    constexpr int in_flight = 8;
    const index_t piece = thread / parts.cols;
    const index_t col = thread % parts.cols;
    const index_t end = std::min((piece + 1) * piece_length, *labelled);
    if (piece * piece_length >= end) return;
    int label = labels[piece * piece_length];
    double sum = 0;
    for (index_t first = piece * piece_length; first < end; first += in_flight) {
      index_t sources[in_flight];
      T values[in_flight];
#pragma unroll
      for (int i = 0; i < in_flight; ++i) sources[i] = rows[std::min(first + i, end - 1)];
#pragma unroll
      for (int i = 0; i < in_flight; ++i) values[i] = stored(sources[i], std::min(col, table.cols() - 1));
#pragma unroll
      for (int i = 0; i < in_flight; ++i) {
        if (first + i >= end) break;
        if (labels[first + i] != label) {
          parts(piece + label, col) = sum;
          label = labels[first + i];
          sum = 0;
        }
        if (table.lengths != nullptr) values[i] /= table.lengths[sources[i]];
        sum += table.weight(sources[i]) * (col < table.cols() ? table.summand(values[i], col) : 1);
      }
    }
    parts(piece + label, col) = sum;
  }
};

struct merge_pieces {
  matrix_ref<const double> parts;
  const index_t* starts;
  index_t piece_length;
  int team_width;
  double* sums;

  __device__ void operator()(index_t thread) const {
    const warp_team team(team_width);
    const index_t entry = thread / team_width;
    const index_t cluster = entry / parts.cols;
    const index_t first = starts[cluster] / piece_length;
    const index_t end =
        starts[cluster + 1] > starts[cluster] ? ceil_div(starts[cluster + 1], piece_length) : first;
    double total = 0;
#pragma unroll 4
    for (index_t piece = first + team.rank(); piece < end; piece += team_width)
      total += parts(piece + cluster, entry % parts.cols);
    total = team_sum(team, total);
    if (team.rank() == 0) sums[entry] = total;
  }
};

template <class T>
void sum_by_sorting(const session& gpu, const cluster_table<T>& table, const int* labels, index_t clusters,
                    double* sums) {
  constexpr index_t threads_wanted = index_t{1} << 20;
  const index_t width = table.cols() + 1;
  const index_t piece_length = round_up(std::max<index_t>(table.rows() * width / threads_wanted, 16), 8);
  const index_t pieces = ceil_div(table.rows(), piece_length);
  const rows_by_label sorted = sort_by_label(gpu, labels, table.weights, table.rows(), clusters);
  const buffer<double> parts = gpu.allocate<double>(pieces + clusters, width);
  table.values.visit([&]<class Stored>(const matrix_ref<const Stored>& stored) {
    for_each(gpu, pieces * width,
             sum_pieces<T, Stored>{table, stored, sorted.labels.data(), sorted.rows.data(),
                                   sorted.starts.data() + clusters, piece_length, parts.ref()});
  });
  const auto team_width = static_cast<int>(std::bit_floor<std::size_t>(
      std::clamp<index_t>(threads_wanted / 4 / (clusters * width), 1, warp_size)));
  for_each(gpu, clusters * width * team_width,
           merge_pieces{parts.cref(), sorted.starts.data(), piece_length, team_width, sums});
}

}  // namespace paraxis::detail::cuda
