#pragma once

#include "paraxis/backend/common/team.hpp"
#include "paraxis/kmeans/cluster_table.hpp"

// What the kernel and the tasks of fits in lockstep are given. Every pointer is resident.
namespace paraxis::detail {

/// The search keeps a row's least scores among them in registers.
inline constexpr int most_lockstep_clusters = 256;

/// What the fits have in common.
struct lockstep_shape {
  index_t count;
  index_t rows;
  index_t cols;
  index_t clusters;
  index_t sides = 1;  ///< How many rows of sums a cluster has.
};

/// Work is done for the fits up to some phase.
enum class fit_phase : index_t {
  stepping,
  resting,  ///< Its start has ended, and waits for the others'.
  dropped,  ///< It needs rare care, as for a NaN or too few distinct rows, and is left to the code of
            ///< `kmeans`.
};

template <class T>
struct lockstep_fit {
  index_t number;
  cluster_table<T> table;
  double* frame;  ///< By columns: the table's centre, its base, and the largest magnitude of a summand.
  int* labels;
  matrix_ref<T> centroids;
  matrix_ref<T> previous;
  matrix_ref<double> sums;
  double* shifts;
  double* limits;
  double variance = 0;
  fit_phase phase = fit_phase::stepping;
  bool has_lost_digits = false;  ///< Its sums are not those of its rows.
  lloyd_status status{};
  lloyd_status best_status{};
  double least_inertia = 0;

  [[nodiscard]] constexpr double* magnitudes() const { return frame + 2 * table.cols(); }
  [[nodiscard]] constexpr double weight_of(index_t cluster) const { return sums(cluster, sums.cols - 1); }

  /// A row without a label gets the first. Its fit has an empty cluster, and will be dropped.
  [[nodiscard]] constexpr const T* centroid_of(index_t row) const {
    return &centroids(labels[row] > 0 ? labels[row] : 0, 0);
  }

  /// Of a matrix that has so many rows for each fit.
  template <class V>
  [[nodiscard]] constexpr matrix_ref<V> share_of(const matrix_ref<V>& all, index_t rows) const {
    return all.middle_rows(number * rows, rows);
  }
};

enum class lockstep_work { labels, sums, labels_and_sums };

/// Labels the rows of many framed tables in each launch. The tables must not change.
class lockstep_search {
 public:
  lockstep_search() = default;
  virtual ~lockstep_search() = default;
  lockstep_search(const lockstep_search&) = delete;
  lockstep_search& operator=(const lockstep_search&) = delete;

  /// Gives each row its nearest centroid, or sums the rows by their labels as `sum_clusters` would, or both.
  virtual void run(lockstep_work work, fit_phase up_to) = 0;
  void run(lockstep_work work) { run(work, fit_phase::resting); }

  /// Writes the rows' squared distances to their centroids, for each stepping fit that has an empty cluster.
  virtual void measure_if_any_is_empty(const matrix_ref<double>& distances) const = 0;
};

/// Runs `step(fit, item, team)` on the items of every fit that is not past a phase.
template <class T, class Step>
struct each_fit {
  lockstep_fit<T>* fits;
  fit_phase up_to;
  index_t items;
  index_t loop_length;
  Step step;

  [[nodiscard]] constexpr index_t length() const { return loop_length; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t item, const Team& team) const {
    lockstep_fit<T>& fit = fits[item / items];
    const bool takes_part = fit.phase <= up_to;
    team.sync();  // The step may change the phase.
    if (takes_part) step(fit, item % items, team);
  }
};

/// Runs `step(fit, first_row, end_row, col)` on each of the `row_chunks` of each column, and keeps what it
/// returns. The grid has a row for each column of a table, so that neighbouring threads read one row's
/// values.
template <class T, class Step>
struct each_column_chunk {
  const lockstep_fit<T>* fits;
  index_t chunks;
  matrix_ref<typename Step::result> results;  ///< A row for each chunk of each fit.
  Step step;

  PARAXIS_HOST_DEVICE void operator()(index_t col, index_t item) const {
    const lockstep_fit<T>& fit = fits[item / chunks];
    if (fit.phase == fit_phase::dropped) return;
    const row_chunks rows(fit.table.rows());
    const index_t first = rows.first(item % chunks);
    results(item, col) = step(fit, first, first + rows.size(item % chunks), col);
  }
};

}  // namespace paraxis::detail
