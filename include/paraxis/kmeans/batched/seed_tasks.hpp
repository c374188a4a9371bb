#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "paraxis/kmeans/batched/lockstep_fit.hpp"
#include "paraxis/kmeans/seeding_tasks.hpp"

// Starting centroids for fits in lockstep.
namespace paraxis::detail {

/// Rounds a starting centroid. One that overflows gets no row, so that the fit is dropped.
struct take_given_centroid {
  matrix_ref<const double> given;  ///< One fit's, for all of them, or each one's.

  template <class T, class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t cluster, const Team& team) const {
    const index_t row = (fit.number * fit.centroids.rows + cluster) % given.rows;
    for (const index_t col : share(team, given.cols))
      fit.centroids(cluster, col) = static_cast<T>(given(row, col));
  }
};

/// Each centroid is drawn from a stretch of rows of its own, so that no row is drawn twice.
struct take_random_row {
  std::uint64_t stream;

  template <class T, class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t cluster, const Team& team) const {
    const index_t first = cluster * fit.table.rows() / fit.centroids.rows;
    const index_t end = (cluster + 1) * fit.table.rows() / fit.centroids.rows;
    const index_t row =
        first + static_cast<index_t>(unit_uniform(stream, cluster) * static_cast<double>(end - first));
    for (const index_t col : share(team, fit.table.cols())) fit.centroids(cluster, col) = fit.table(row, col);
  }
};

/// A round of greedy k-means++, which draws for each fit what `seed_greedily` would. Each matrix has a row
/// for each fit.
template <class T>
struct seed_round {
  matrix_ref<T> points;
  matrix_ref<double> nearest;
  matrix_ref<double> masses;
  matrix_ref<double> scratch;
  index_t seed = 0;
  index_t trials = 0;  ///< 0 in the first round, whose only point is drawn by weight.

  [[nodiscard]] constexpr matrix_ref<T> points_of(const lockstep_fit<T>& fit) const {
    return {&points(fit.number, 0), 1 + trials, fit.table.cols(), fit.table.cols(), 1};
  }

  [[nodiscard]] constexpr matrix_ref<double> masses_of(const lockstep_fit<T>& fit) const {
    const index_t chunks = row_chunks{nearest.cols}.count();
    return {&masses(fit.number, 0), 1 + trials, chunks, chunks, 1};
  }
};

/// An item is a chunk.
template <class T>
struct begin_seeding : seed_round<T> {
  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t chunk, const Team& team) const {
    const row_chunks chunks(fit.table.rows());
    for (const index_t i : share(team, chunks.size(chunk)))
      this->nearest(fit.number, chunks.first(chunk) + i) = std::numeric_limits<double>::max();
    weigh_chunks{chunks, {}, this->masses_of(fit).data}(chunk, team);
  }
};

/// An item is a trial.
template <class T>
struct draw_trial : seed_round<T> {
  std::uint64_t stream;

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t trial, const Team& team) const {
    const matrix_ref<T> tried = this->points_of(fit);
    draw_rows<T> draw{fit.table, {}, this->masses_of(fit).data, stream, tried};
    if (this->trials > 0) {
      const index_t length = row_chunks(fit.table.rows()).length;
      draw.mass.nearest = &this->nearest(fit.number, 0);
      draw.drawn = tried.middle_rows(1, this->trials);
      draw.latest = tried.data;
      draw.scratch = {&this->scratch(fit.number, 0), this->trials, length, length, 1};
    }
    draw(trial, team);
  }
};

/// The work of `try_seeds`. An item is a chunk.
template <class T>
struct try_trials : seed_round<T> {
  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t chunk, const Team& team) const {
    const cluster_table<T> table = fit.table;
    const matrix_ref<T> tried = this->points_of(fit);
    const row_chunks chunks(table.rows());
    const index_t first = chunks.first(chunk);
    for (index_t point = 0; point < tried.rows; ++point) {
      const double mass = sum_range(team, first, first + chunks.size(chunk), [&](index_t row) {
        double& known = this->nearest(fit.number, row);
        const double least = std::min(known, table.squared_distance(row, &tried(point, 0)));
        if (point == 0) known = least;
        return least;
      });
      if (team.rank() == 0) this->masses_of(fit)(point, chunk) = mass;
    }
  }
};

/// There is one item. Once every row is a seed the rest are repeats, whose empty clusters drop the fit.
template <class T>
struct keep_trial : seed_round<T> {
  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t item, const Team& team) const {
    double mass_left = 0;
    keep_best_trial<T>{this->points_of(fit), this->masses_of(fit), &fit.centroids(this->seed, 0), &mass_left}(
        item, team);
  }
};

}  // namespace paraxis::detail
