#pragma once

#include <algorithm>
#include <bit>

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/kmeans/cluster_table.hpp"
#include "paraxis/kmeans/cuda/row_runs.cuh"

// A deterministic segmented reduction, for any number of clusters. The rows are sorted by label and cut into
// equal pieces, which balances the load whatever the clusters' sizes.
namespace paraxis::detail::cuda {

/// Rows stably sorted by label. Those with no label, or of weight 0, are past the last cluster.
struct rows_by_label {
  buffer<int> labels;
  buffer<index_t> rows;
  buffer<index_t> starts;  ///< Where each cluster starts, and then where the last one ends.
};

rows_by_label sort_by_label(const session& gpu, const int* labels, const double* weights, index_t rows,
                            index_t clusters);

/// How the sorted rows are cut. A cluster within one piece is summed straight into `sums`. Otherwise piece
/// p's part of cluster c is row p + c of `parts`: along the sorted rows, one of the two always rises.
struct sorted_pieces {
  const int* labels;
  const index_t* rows;
  const index_t* starts;
  index_t length;
  matrix_ref<double> parts;
  matrix_ref<double> sums;
};

/// A thread sums a run of columns over a piece. Weights, lengths and logarithms take many registers, so a
/// table that `IsPlain` has code of its own, with more loads in flight.
template <class T, class Stored, bool IsPlain>
struct sum_pieces {
  static constexpr int run_length = row_runs<Stored>::length;
  static constexpr int in_flight = IsPlain && sizeof(Stored) <= sizeof(float) ? 8 : 4;

  cluster_table<T> table;
  row_runs<Stored> runs;
  sorted_pieces pieces;
  index_t runs_in_row;

  struct totals {
    double values[run_length] = {};
    double weight = 0;
  };

  __device__ void operator()(index_t thread) const {
    const index_t piece = thread / runs_in_row;
    const index_t col = (thread - piece * runs_in_row) * run_length;
    const index_t begin = piece * pieces.length;
    const auto count =
        static_cast<int>(std::clamp<index_t>(pieces.starts[pieces.sums.rows] - begin, 0, pieces.length));
    if (count == 0) return;
    const index_t* rows = pieces.rows + begin;
    const int* labels = pieces.labels + begin;
    int label = labels[0];
    totals sum;
    for (int first = 0; first < count; first += in_flight) {
      prefetch_to_l1(rows + std::min(first + 2 * in_flight, count - 1));
      int next_labels[in_flight];
      typename row_runs<Stored>::run loaded[in_flight];
#pragma unroll
      for (int i = 0; i < in_flight; ++i) next_labels[i] = labels[std::min(first + i, count - 1)];
      runs.gather([&](int i) { return rows[std::min(first + i, count - 1)]; }, col, loaded);
#pragma unroll
      for (int i = 0; i < in_flight; ++i) {
        if (first + i >= count) break;
        if (next_labels[i] != label) {
          write(sum, piece, label, col);
          label = next_labels[i];
          sum = {};
        }
        add(sum, loaded[i].values, IsPlain ? 0 : rows[first + i], col);
      }
    }
    write(sum, piece, label, col);
  }

  __device__ void add(totals& sum, const Stored (&values)[run_length], index_t row, index_t col) const {
    const double weight = IsPlain ? 1 : table.weight(row);
#pragma unroll
    for (int i = 0; i < run_length; ++i) {
      const index_t own = std::min(col + i, table.cols() - 1);
      if constexpr (IsPlain) {
        sum.values[i] += table.above_base(values[i], own);
      } else {
        sum.values[i] += weight * table.summand(table.normalised(values[i], row), own);
      }
    }
    sum.weight += weight;
  }

  __device__ void write(const totals& sum, index_t piece, int label, index_t col) const {
    const bool is_within = pieces.starts[label] >= piece * pieces.length &&
                           pieces.starts[label + 1] <= (piece + 1) * pieces.length;
    double* to = is_within ? &pieces.sums(label, 0) : &pieces.parts(piece + label, 0);
#pragma unroll
    for (int i = 0; i < run_length; ++i) {
      if (col + i < table.cols()) to[col + i] = sum.values[i];
    }
    if (col == 0) to[table.cols()] = sum.weight;
  }
};

/// Teams sum the parts of each cluster that has several, and zero the sums of an empty one.
struct merge_pieces {
  sorted_pieces pieces;
  index_t teams_for_cluster;
  int team_width;

  __device__ void operator()(index_t thread) const {
    const warp_team team(team_width);
    const index_t cluster = thread / team_width / teams_for_cluster;
    const index_t first = pieces.starts[cluster] / pieces.length;
    const bool is_empty = pieces.starts[cluster + 1] == pieces.starts[cluster];
    const index_t end = is_empty ? first : ceil_div(pieces.starts[cluster + 1], pieces.length);
    if (end == first + 1) return;
    for (index_t col = thread / team_width % teams_for_cluster; col < pieces.sums.cols;
         col += teams_for_cluster) {
      double total = 0;
#pragma unroll 4
      for (index_t piece = first + team.rank(); piece < end; piece += team_width)
        total += pieces.parts(piece + cluster, col);
      total = team_sum(team, total);
      if (team.rank() == 0) pieces.sums(cluster, col) = total;
    }
  }
};

template <class T>
void sum_by_sorting(const session& gpu, const cluster_table<T>& table, const int* labels, index_t clusters,
                    double* sums) {
  constexpr index_t threads_wanted = index_t{1} << 18;
  const index_t width = table.cols() + 1;
  const index_t runs_in_row = ceil_div(table.cols(), row_runs<T>::length);
  const index_t length =
      round_up(std::clamp<index_t>(table.rows() * runs_in_row / threads_wanted, 16, 1 << 20), 8);
  const index_t count = ceil_div(table.rows(), length);
  const rows_by_label sorted = sort_by_label(gpu, labels, table.weights, table.rows(), clusters);
  const buffer<double> parts = gpu.allocate<double>(count + clusters, width);
  const sorted_pieces pieces{sorted.labels.data(), sorted.rows.data(),
                             sorted.starts.data(), length,
                             parts.ref(),          packed_ref(sums, clusters, width, row_major, true)};
  table.values.visit([&]<class Stored>(const matrix_ref<const Stored>& stored) {
    if (table.is_plain()) {
      for_each(gpu, count * runs_in_row,
               sum_pieces<T, Stored, true>{table, row_runs(stored), pieces, runs_in_row});
    } else {
      for_each(gpu, count * runs_in_row,
               sum_pieces<T, Stored, false>{table, row_runs(stored), pieces, runs_in_row});
    }
  });
  const auto team_width = static_cast<int>(
      std::bit_floor<std::size_t>(std::clamp<index_t>(threads_wanted / (clusters * width), 1, warp_size)));
  const index_t teams = std::min(width, round_up(2 * threads_wanted / clusters + 1, warp_size));
  for_each(gpu, clusters * teams * team_width, merge_pieces{pieces, teams, team_width});
}

}  // namespace paraxis::detail::cuda
