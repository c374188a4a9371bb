#pragma once

#include <algorithm>
#include <cstdint>

#include "paraxis/kmeans/batched/lockstep_fit.hpp"
#include "paraxis/kmeans/relocation_tasks.hpp"

// Moving averages for fits in lockstep: the tasks of one fit, given that fit's share of the arrays.
namespace paraxis::detail {

/// Each fit's state lies below that of the fit before.
template <class T>
struct group_averages {
  const lockstep_fit<T>*
      whole;  ///< The fits of all the rows. Steps also run on those of a batch, or of centroids.
  matrix_ref<T> axes;
  cluster_history* histories;
  double batches;

  [[nodiscard]] constexpr averages_ref<T> of(const lockstep_fit<T>& any) const {
    const lockstep_fit<T>& fit = whole[any.number];
    const index_t clusters = fit.centroids.rows;
    return {fit.table, fit.centroids, fit.share_of(axes, clusters), histories + fit.number * clusters,
            batches};
  }
};

/// Also clears the fit's sums, which are to hold the totals of the last pass.
template <class T>
struct begin_averaging {
  group_averages<T> states;
  std::uint64_t stream;

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t cluster, const Team& team) const {
    for (const index_t col : share(team, fit.table.cols()))
      forget_history<T>{states.of(fit), stream}(col, cluster);
    for (const index_t col : share(team, fit.sums.cols)) fit.sums(cluster, col) = 0;
  }
};

/// Makes one batch of the whole table the fit's own.
template <class T>
struct gather_own_batch {
  const lockstep_fit<T>* whole;
  batch_deal deal;
  index_t batch;
  index_t rows;
  index_t most_rows;
  matrix_ref<T> values;

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t item, const Team& team) const {
    const matrix_ref<T> own = fit.share_of(values, most_rows).middle_rows(0, rows);
    gather_batch<T>{whole[fit.number].table, 0, deal, batch, 0, own, nullptr}(item, team);
    if (item == 0 && team.rank() == 0) fit.table.values = own;
  }
};

template <class T>
struct take_own_sides {
  group_averages<T> states;

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t item, const Team& team) const {
    take_sides<T>{fit.table, fit.centroids.data, states.of(fit).axes.data, fit.labels}(item, team);
  }
};

template <class T>
struct average_own_batch {
  group_averages<T> states;
  averaging_rate rate;
  averaging_rate tracking;
  bool is_closing;

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t cluster, const Team& team) const {
    const matrix_ref<double> totals = is_closing ? states.whole[fit.number].sums : matrix_ref<double>{};
    average_batch<T>{states.of(fit), fit.sums, false, rate, tracking, totals}(cluster, team);
  }
};

template <class T>
struct arrange_own_halves {
  centroid_halves halves;
  matrix_ref<T> arranged;

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t place, const Team& team) const {
    const arrange_halves<T> task{fit.centroids, halves, fit.share_of(arranged, halves.clusters)};
    for (const index_t col : share(team, arranged.cols)) task(col, place);
  }
};

/// For fits whose rows are the leavers, labelled by the centroids that stay.
template <class T>
struct price_own_clusters {
  group_averages<T> states;
  centroid_halves halves;
  matrix_ref<cluster_price> prices;

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t place, const Team& team) const {
    price_clusters<T>{states.of(fit), halves, fit.labels, &prices(fit.number, 0)}(place, team);
  }
};

template <class T>
struct relocate_own_centroids {
  static constexpr merge_and_split none{-1, -1, -1};

  group_averages<T> states;
  matrix_ref<const merge_and_split> moves;  ///< A row for each fit, filled up with `none`.
  std::uint64_t stream;

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t item, const Team& team) const {
    if (moves(fit.number, item).leaver < 0) return;
    relocate_centroids<T>{states.of(fit), &moves(fit.number, 0), stream}(item, team);
  }
};

/// The most inertia of one row in a chunk.
struct find_worst_row {
  matrix_ref<double> worst;  ///< A row for each fit.

  template <class T, class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t chunk, const Team& team) const {
    const row_chunks chunks(fit.table.rows());
    double most = 0;
    for (const index_t i : share(team, chunks.size(chunk))) {
      const index_t row = chunks.first(chunk) + i;
      most = std::max(most, fit.table.squared_distance(row, fit.centroid_of(row)));
    }
    most = team_max(team, most);
    if (team.rank() == 0) worst(fit.number, chunk) = most;
  }
};

/// Takes back a trial step, and drops a fit that it would improve by more than a share. There is one item.
struct undo_trial_step {
  double share_of_inertia;
  index_t passes;

  template <class T, class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t /*item*/, const Team& team) const {
    double gain = 0;
    for (const index_t cluster : share(team, fit.sums.rows))
      gain += fit.shifts[cluster] * fit.weight_of(cluster);
    gain = team_sum(team, gain);
    for (const index_t i : share(team, fit.centroids.rows * fit.centroids.cols))
      fit.centroids.data[i] = fit.previous.data[i];
    if (team.rank() != 0) return;
    fit.best_status = {lloyd_state::converged, passes};
    if (gain > share_of_inertia * fit.least_inertia) fit.phase = fit_phase::dropped;
  }
};

}  // namespace paraxis::detail
