#pragma once

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/kmeans/cluster_table.hpp"
#include "paraxis/kmeans/cuda/row_runs.cuh"

namespace paraxis::detail::cuda {

inline constexpr int quarter_warp = warp_size / 4;

/// `cluster_table::squared_distance`, by a team that reads runs of columns.
template <class T, class Stored>
struct direct_distance {
  static constexpr int run_length = row_runs<T>::length;
  static constexpr int in_flight = 4;

  direct_distance(const cluster_table<T>& of, const matrix_ref<const Stored>& stored,
                  const matrix_ref<const T>& to)
      : table(of), rows(stored), points(to) {}

  /// Every thread of the team gets it.
  __device__ double operator()(const warp_team& team, index_t row, index_t point) const {
    double sums[1] = {};
    add_squares(team, row, point, sums);
    return team_sum(team, sums[0]);
  }

  /// The same by a quarter of a warp, in the order in which a whole one adds. So a label does not depend on
  /// which kernel settles it.
  __device__ double by_quarter_warp(index_t row, index_t point) const {
    const warp_team team(quarter_warp);
    double sums[in_flight] = {};
    add_squares(team, row, point, sums);
    return team_sum(team, (sums[0] + sums[2]) + (sums[1] + sums[3]));
  }

  template <int Count>
  __device__ void add_squares(const warp_team& team, index_t row, index_t point,
                              double (&sums)[Count]) const {
    const index_t stride = team.size() * run_length;
    for (index_t first = team.rank() * run_length; first < table.cols(); first += in_flight * stride) {
      typename row_runs<Stored>::run own[in_flight];
      typename row_runs<T>::run other[in_flight];
#pragma unroll
      for (int i = 0; i < in_flight; ++i) {
        if (first + i * stride >= table.cols()) break;
        own[i] = rows(row, first + i * stride);
        other[i] = points(point, first + i * stride);
      }
#pragma unroll
      for (int i = 0; i < in_flight; ++i) {
        if (first + i * stride >= table.cols()) break;
#pragma unroll
        for (int j = 0; j < run_length; ++j) {
          if (first + i * stride + j < table.cols())
            sums[i % Count] += table.squared_gap(table.normalised(own[i].values[j], row), other[i].values[j]);
        }
      }
    }
  }

  cluster_table<T> table;
  row_runs<Stored> rows;
  row_runs<T> points;
};

}  // namespace paraxis::detail::cuda
