#pragma once

#include "paraxis/kmeans/averaging_tasks.hpp"
#include "paraxis/kmeans/seeding_tasks.hpp"

// What a step of moving averages does differently for sparse rows.
namespace paraxis::detail {

/// `gather_batch`, which leaves the entries where they are.
template <class T>
struct list_batch {
  cluster_table<T> table;
  index_t first_row;
  batch_deal deal;
  index_t batch;
  index_t first;
  index_t* begins;
  index_t* ends;
  double* weights;
  T* lengths;

  PARAXIS_HOST_DEVICE void operator()(index_t place, index_t /*col*/) const {
    const index_t row = deal.row_at(batch, first + place) - first_row;
    begins[place] = table.sparse.begins[row];
    ends[place] = table.sparse.ends[row];
    if (weights != nullptr) weights[place] = table.weights[row];
    if (lengths != nullptr) lengths[place] = table.lengths[row];
  }

  /// Those that it has listed.
  [[nodiscard]] cluster_table<T> rows(index_t count) const {
    cluster_table<T> listed = table.middle_rows(0, count);
    listed.weights = weights;
    listed.lengths = lengths;
    listed.sparse.begins = begins;
    listed.sparse.ends = ends;
    return listed;
  }
};

/// How far along its own axis each centroid lies.
template <class T>
struct project_centroids {
  averages_ref<T> state;
  double* middles;

  [[nodiscard]] constexpr index_t length() const { return state.centroids.cols; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t cluster, const Team& team) const {
    const double middle = sum_range(team, 0, length(), [&](index_t col) {
      return state.frame.above_base(state.centroids(cluster, col), col) * state.axes(cluster, col);
    });
    if (team.rank() == 0) middles[cluster] = middle;
  }
};

/// `take_sides`, with a row to an item.
template <class T>
struct take_sparse_sides {
  cluster_table<T> table;
  const T* axes;
  const double* middles;
  int* labels;

  [[nodiscard]] static constexpr index_t length() { return sparse_entries<T>::usual_count; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t row, const Team& team) const {
    const int own = labels[row];
    if (own == no_cluster) return;
    const T* axis = axes + own * table.cols();
    double along = 0;
    table.for_stored(row, team,
                     [&](index_t col, T value) { along += table.above_base(value, col) * axis[col]; });
    along = team_sum(team, along);
    team.sync();
    if (team.rank() == 0) labels[row] = 2 * own + (along > middles[own] ? 1 : 0);
  }
};

}  // namespace paraxis::detail
