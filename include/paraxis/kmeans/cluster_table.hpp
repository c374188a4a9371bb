#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>

#include "paraxis/backend/common/team.hpp"
#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/core/number.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/core/sparse_ref.hpp"
#include "paraxis/core/widening_ref.hpp"

// What the kernels of k-means are given. Every pointer is resident.
namespace paraxis::detail {

/// The label of a row that has no finite distance to any centroid.
inline constexpr int no_cluster = -1;

/// Row i has the entries from begins[i] up to ends[i], in ascending columns. Rows need not be adjacent.
template <class T>
struct sparse_entries {
  /// The `length` of a task that has a row for each item. A GPU gives each a warp.
  static constexpr index_t usual_count = 128;

  const T* values = nullptr;
  index_array columns{};
  const index_t* begins = nullptr;  ///< Null for a dense table.
  const index_t* ends = nullptr;

  [[nodiscard]] constexpr index_t count(index_t row) const { return ends[row] - begins[row]; }
  [[nodiscard]] constexpr sparse_entries from_row(index_t row) const {
    return begins != nullptr ? sparse_entries{values, columns, begins + row, ends + row} : *this;
  }
};

/// A table as clustering reads it.
template <class T>
struct cluster_table {
  widening_ref<T> values;           ///< Of a sparse table, only the shape.
  const double* weights = nullptr;  ///< Null if every row counts once. A row of weight 0 may hold anything.
  const T* lengths = nullptr;       ///< If set, each row reads as divided by its length.
  const double* centre = nullptr;   ///< A point among the rows, exact in `T`, subtracted before products.
  const double* base = nullptr;     ///< Subtracted before sums: no value is further from it than from 0.
  double scale = 1;                 ///< A power of two that brings the widest column's range near 1.
  bool sums_logs = false;
  index_t based_cols = 0;  ///< How many have a base other than 0. Every row of positive weight stores those.
  sparse_entries<T> sparse{};

  [[nodiscard]] constexpr bool is_sparse() const { return sparse.begins != nullptr; }
  [[nodiscard]] constexpr index_t rows() const { return values.rows; }
  [[nodiscard]] constexpr index_t cols() const { return values.cols; }
  [[nodiscard]] constexpr double weight(index_t row) const { return weights != nullptr ? weights[row] : 1; }

  /// Whether sums are of the stored values as they are.
  [[nodiscard]] constexpr bool is_plain() const {
    return weights == nullptr && lengths == nullptr && !sums_logs;
  }

  /// What distances are multiplied by. The square of any float is safe in double as it is.
  [[nodiscard]] constexpr double distance_scale() const { return std::same_as<T, float> ? 1 : scale; }

  /// What a value that is stored in this row reads as.
  [[nodiscard]] constexpr T normalised(T value, index_t row) const {
    return lengths != nullptr ? value / lengths[row] : value;
  }

  PARAXIS_HOST_DEVICE T operator()(index_t row, index_t col) const {
    return normalised(values(row, col), row);
  }

  /// Calls `use(col, value)` on this thread's share of a sparse row's entries.
  template <class Team, class Use>
  PARAXIS_HOST_DEVICE void for_stored(index_t row, const Team& team, const Use& use) const {
    const index_t begin = sparse.begins[row];
    sparse.columns.visit([&](const auto* columns) {
      for (const index_t i : share(team, sparse.count(row)))
        use(index_t{columns[begin + i]}, normalised(sparse.values[begin + i], row));
    });
  }

  /// Writes every column of a row.
  template <class Team>
  PARAXIS_HOST_DEVICE void copy_row(index_t row, T* to, const Team& team) const {
    for (const index_t col : share(team, cols())) to[col] = is_sparse() ? 0 : (*this)(row, col);
    if (!is_sparse()) return;
    team.sync();
    for_stored(row, team, [&](index_t col, T value) { to[col] = value; });
  }

  [[nodiscard]] constexpr T base_of(index_t col) const {
    return based_cols > 0 ? static_cast<T>(base[col]) : 0;
  }

  /// Floats are summed in double, and so need no base.
  [[nodiscard]] constexpr double above_base(T value, index_t col) const {
    return std::same_as<T, float> ? value : value - base[col];
  }

  /// What a value adds to its cluster's sum.
  [[nodiscard]] PARAXIS_HOST_DEVICE double summand(T value, index_t col) const {
    return sums_logs ? std::log(static_cast<double>(value)) : above_base(value, col);
  }

  /// The inverse of `summand`.
  [[nodiscard]] PARAXIS_HOST_DEVICE double from_summand(double mean, index_t col) const {
    if (sums_logs) return std::exp(mean);
    return std::same_as<T, float> ? mean : mean + base[col];
  }

  [[nodiscard]] constexpr double squared_gap(T a, T b) const {
    const double gap = (static_cast<double>(a) - b) * distance_scale();
    return gap * gap;
  }

  /// The reference distance that defines dense rows' labels, over every `step`th column from `first`.
  [[nodiscard]] PARAXIS_HOST_DEVICE double squared_distance(index_t row, const T* point, index_t first = 0,
                                                            index_t step = 1) const {
    return values.visit([&](const auto& stored) {
      double sum = 0;
      for (index_t col = first; col < cols(); col += step)
        sum += squared_gap(normalised(stored(row, col), row), point[col]);
      return sum;
    });
  }

  /// A sparse table can only be cut between rows.
  [[nodiscard]] constexpr cluster_table block(index_t row, index_t col, index_t height, index_t width) const {
    return {values.block(row, col, height, width),
            weights != nullptr ? weights + row : nullptr,
            lengths != nullptr ? lengths + row : nullptr,
            centre + col,
            base + col,
            scale,
            sums_logs,
            based_cols,
            sparse.from_row(row)};
  }

  /// One column of no meaning, for `sum_clusters` to sum only the weights.
  [[nodiscard]] constexpr cluster_table weights_alone() const {
    cluster_table column = block(0, 0, rows(), 1);
    column.sparse.ends = column.sparse.begins;
    return column;
  }

  /// Other rows, such as centroids or a sample, in the same frame.
  [[nodiscard]] constexpr cluster_table with_rows(const matrix_ref<const T>& others,
                                                  const double* their_weights = nullptr) const {
    return {others, their_weights, nullptr, centre, base, scale, sums_logs, based_cols};
  }

  [[nodiscard]] constexpr cluster_table middle_rows(index_t first, index_t count) const {
    return block(first, 0, count, cols());
  }
};

/// Splits the rows into at most 2048 chunks, each of which is reduced or searched as a unit.
struct row_chunks {
  static constexpr index_t unit = 192;  ///< Whole warps, and whole tiles at every SIMD level.

  constexpr explicit row_chunks(index_t total)
      : rows(total), length(round_up(std::max<index_t>(ceil_div(total, 2048), 1), unit)) {}

  /// The largest chunk count of any table with at most `total` rows.
  static constexpr index_t most_in(index_t total) { return std::min<index_t>(ceil_div(total, unit), 2048); }

  [[nodiscard]] constexpr index_t count() const { return ceil_div(rows, length); }
  [[nodiscard]] constexpr index_t first(index_t chunk) const { return chunk * length; }
  [[nodiscard]] constexpr index_t size(index_t chunk) const { return std::min(length, rows - first(chunk)); }

  index_t rows;
  index_t length;
};

enum class lloyd_state : index_t { running, converged, has_empty_cluster };

/// Steps are queued ahead of the host, and become no-ops once `state` is not `running`.
struct lloyd_status {
  lloyd_state state = lloyd_state::running;
  index_t steps = 0;
};

/// One search for every row's nearest centroid. Of equally near ones, the first wins.
template <class T>
struct nearest_job {
  matrix_ref<const T> centroids;  ///< Packed, by rows.
  int* labels = nullptr;
  double* sums = nullptr;  ///< If set, filled as by `sum_clusters`.
  /// Set in a Lloyd step, which needs only the sums: the kernel may then skip writing `labels`.
  const lloyd_status* status = nullptr;
  /// A search may take a centroid whose squared distance is at most this share above the least.
  float slack = 0;
};

/// Labels one table's rows. It may cache bounds or copies for the next search, so the table must not change.
template <class T>
class nearest_search {
 public:
  nearest_search() = default;
  virtual ~nearest_search() = default;
  nearest_search(const nearest_search&) = delete;
  nearest_search& operator=(const nearest_search&) = delete;

  virtual void run(const nearest_job<T>& job, const stage& stage) = 0;

  /// Turns to other rows of the same kind, if that is better than a new search. Returns whether it did.
  virtual bool take_rows(const cluster_table<T>& /*table*/) { return false; }

  /// Whether even a Lloyd step leaves the labels.
  [[nodiscard]] virtual bool always_writes_labels() const { return false; }

  /// How many steps are worth queueing before the host looks at their status.
  [[nodiscard]] virtual index_t steps_ahead() const { return 1; }
};

/// One round of greedy k-means++.
template <class T>
struct seed_trials {
  static constexpr index_t most = 15;

  static index_t usual_for(index_t seeds) {
    return std::min(2 + static_cast<index_t>(std::log(seeds)), most);
  }

  /// The seed that the round before chose, and then the candidates. Packed, by rows.
  matrix_ref<const T> points;
  /// Each row's squared distance to its nearest seed, which the first point lowers.
  double* nearest = nullptr;
  /// For each point and each of the `row_chunks`, the potential (the weighted sum of `nearest`) if it were a
  /// seed.
  matrix_ref<double> masses;
};

}  // namespace paraxis::detail
