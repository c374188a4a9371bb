#pragma once

#include <cmath>
#include <limits>

#include "paraxis/kmeans/batched/lockstep_fit.hpp"
#include "paraxis/kmeans/lloyd_tasks.hpp"
#include "paraxis/kmeans/seeding_tasks.hpp"

// Lloyd's iteration for fits in lockstep: the tasks of one fit, and the decisions that the host makes for it.
// Those that take no cluster have one item.
namespace paraxis::detail {

struct begin_start {
  template <class T, class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t /*item*/, const Team& team) const {
    for (const index_t cluster : share(team, fit.centroids.rows))
      fit.limits[cluster] = std::numeric_limits<double>::max();
    if (team.rank() != 0) return;
    fit.status = {};
    fit.phase = fit_phase::stepping;
  }
};

/// Moves the rows that are farthest from their centroids into the empty clusters, as far as the sums go.
/// There is seldom anything to do, so one team does it all.
struct restart_empty_clusters {
  matrix_ref<double> distances;  ///< A row for each fit, from `measure_if_any_is_empty`.

  template <class T, class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t /*item*/, const Team& team) const {
    const auto is_empty = [&](index_t cluster) { return fit.weight_of(cluster) > 0 ? 0.0 : 1.0; };
    const auto empty = static_cast<index_t>(sum_range(team, 0, fit.sums.rows, is_empty));
    if (empty == 0) return;
    double* own = &distances(fit.number, 0);
    for (index_t done = 0; done < empty; ++done) {
      const index_t cluster = first_largest(team, fit.sums.rows, is_empty);
      const index_t row = first_largest(team, distances.cols, [&](index_t i) { return own[i]; });
      team.sync();
      if (own[row] == 0) return;
      for (const index_t col : share(team, fit.sums.cols)) {
        const double moved = col < fit.table.cols() ? fit.table.summand(fit.table(row, col), col) : 1;
        const double rest = fit.sums(fit.labels[row], col) -= moved;
        fit.sums(cluster, col) = moved;
        if (std::abs(moved) > 0x1p20 * std::abs(rest)) fit.has_lost_digits = true;  // By cancellation.
      }
      team.sync();
      if (team.rank() == 0) own[row] = 0;
      team.sync();
    }
  }
};

struct move_centroid {
  template <class T, class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t cluster, const Team& team) const {
    move_centroids<T>{fit.table, fit.sums, fit.centroids, fit.previous, fit.shifts, false}(cluster, team);
  }
};

struct count_step {
  double tol;

  template <class T, class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t item, const Team& team) const {
    conclude_step{fit.sums, fit.shifts, tol * fit.variance, fit.limits, false, &fit.status}(item, team);
  }
};

/// For a fit that seems to have converged.
struct limit_shift {
  double share_of_gap;

  template <class T, class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t cluster, const Team& team) const {
    if (fit.status.state != lloyd_state::converged) return;
    limit_shifts<T>{fit.table.with_rows(fit.centroids), fit.shifts, share_of_gap, fit.limits}(cluster, team);
  }
};

/// Confirms convergence against the new limits, and decides whether the fit takes another step.
struct end_step {
  index_t max_iterations;

  template <class T, class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t /*item*/, const Team& team) const {
    bool exceeds_limit = false;
    for (const index_t cluster : share(team, fit.centroids.rows))
      exceeds_limit = exceeds_limit || fit.shifts[cluster] > fit.limits[cluster];
    exceeds_limit = team_any(team, exceeds_limit);
    if (team.rank() != 0) return;
    if (fit.status.state == lloyd_state::has_empty_cluster || fit.has_lost_digits) {
      fit.phase = fit_phase::dropped;
      return;
    }
    if (exceeds_limit) fit.status = {lloyd_state::running, fit.status.steps};
    if (fit.status.state == lloyd_state::converged || fit.status.steps == max_iterations)
      fit.phase = fit_phase::resting;
  }
};

/// A chunk of one column's part of the inertia.
struct measure_chunk {
  using result = double;

  template <class T>
  PARAXIS_HOST_DEVICE double operator()(const lockstep_fit<T>& fit, index_t first, index_t end,
                                        index_t col) const {
    return fit.table.values.visit([&](const auto& stored) {
      double squares = 0;
      for (index_t row = first; row < end; ++row)
        squares += fit.table.squared_gap(stored(row, col), fit.centroid_of(row)[col]);
      return squares;
    });
  }
};

/// Keeps the start if it is the best so far. The rows have been labelled, summed and measured.
template <class T>
struct end_start {
  matrix_ref<const double> squares;  ///< A row for each fit.
  matrix_ref<T> best;                ///< The same. Empty if there is only one start.
  bool is_first;

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t /*item*/, const Team& team) const {
    const double inertia =
        sum_range(team, 0, squares.cols, [&](index_t i) { return squares(fit.number, i); });
    const double empty = sum_range(team, 0, fit.sums.rows,
                                   [&](index_t cluster) { return fit.weight_of(cluster) > 0 ? 0.0 : 1.0; });
    const bool is_best = is_first || is_clearly_less(inertia, fit.least_inertia);
    team.sync();
    for (const index_t i : share(team, is_best ? best.cols : 0)) best(fit.number, i) = fit.centroids.data[i];
    if (team.rank() != 0) return;
    if (empty > 0 || fit.has_lost_digits) fit.phase = fit_phase::dropped;
    if (!is_best) return;
    fit.least_inertia = inertia;
    fit.best_status = fit.status;
  }
};

}  // namespace paraxis::detail
