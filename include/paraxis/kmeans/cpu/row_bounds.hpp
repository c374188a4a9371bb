#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "paraxis/kmeans/cpu/point_distances.hpp"
#include "paraxis/kmeans/cpu/row_filter.hpp"

namespace paraxis::detail::cpu {

/// Carries what is known of each row from one search to the next, and finds the rows whose labels cannot have
/// changed. Those are the rows whose lead outlasts the centroids' moves, and the rows whose own centroid has
/// not moved and is still nearer than all that have.
template <class T>
class row_bounds {
 public:
  static constexpr index_t most_rows = 768;  ///< In one call of `sift`.

  /// `movers` is a filter of its own for the centroids that move.
  row_bounds(const executor& cpu, const cluster_table<T>& table, index_t clusters,
             std::unique_ptr<row_filter<T>> movers)
      : cpu_(cpu),
        table_(table),
        bounds_(host_buffer<row_bound>(table.rows(), 1)),
        last_(host_buffer<T>(clusters, table.cols())),
        moved_(host_buffer<T>(clusters, table.cols())),
        movers_(std::move(movers)) {}

  [[nodiscard]] row_bound* data() const { return bounds_.data(); }

  /// Call this before each search.
  void follow(const matrix_ref<const T>& centroids) {
    if (std::exchange(has_searched_, true)) {
      measure_moves(centroids);
      gather_movers(centroids);
    }
    cpu_.copy(centroids, last_.ref());
  }

  /// Labels those of a run of rows that need no search. Returns the others, which it may list in `open`.
  row_list sift(const row_list& run, const label_sink& out, index_t* open, int worker) const {
    if (moves_.empty()) return run;
    index_t opened = 0;
    const move* moves = moves_.data();
    row_bound* known = bounds_.data() + run.first;
    int* labels = &out.label(run.first);
    for (index_t i = 0, count = run.count, first = run.first; i < count; ++i) {
      const row_bound before = known[i];
      const move& own = moves[before.label];
      const float lead = (before.lead - own.drop) * rounded_down;
      labels[i] = before.label;
      // An open row's lead is replaced, unless its centroid is at rest.
      const float leads[] = {before.lead, lead};
      const int is_closed = lead >= std::numeric_limits<float>::min() ? 1 : 0;
      known[i].radius = (before.radius + own.length) * rounded_up;
      known[i].lead = leads[is_closed];
      open[opened] = first + i;
      opened += 1 - is_closed;
    }
    index_t resting[most_rows];
    index_t rests = 0;
    for (index_t i = 0; i < opened && meets_movers_; ++i) {
      resting[rests] = open[i];
      rests += moves[out.label(open[i])].has_moved ? 0 : 1;
    }
    if (is_quicker_to_score_all(opened - rests, rests, run.count)) return run;
    if (rests > 0) {
      const index_t safe = keep_safe_from_movers(resting, rests, worker);
      opened = remove_rows(open, opened, resting, safe);
    }
    return {run.first, opened, open};
  }

 private:
  /// What one centroid's rows have to allow for.
  struct move {
    float length = 0;
    float drop = 0;  ///< Of a lead: this centroid's move, and the longest move of any other.
    bool has_moved = false;
  };

  void measure_moves(const matrix_ref<const T>& centroids) {
    moves_.resize(centroids.rows);
    const double scale = table_.scale / table_.distance_scale() * rounded_up;
    cpu_.for_rows(centroids.rows, centroids.cols, [&](index_t first, index_t count) {
      for (index_t j = first; j < first + count; ++j) {
        const T* now = &centroids(j, 0);
        const T* before = &last_.cref()(j, 0);
        const double square =
            with_simd(cpu_.simd, [&](auto isa) { return measure_row(isa, table_, before, now); });
        // The last term covers what underflows.
        const double length = std::min<double>(std::sqrt(square) * scale, row_bound::far) + 0x1p-120;
        moves_[j].length = static_cast<float>(length);
        moves_[j].has_moved = !std::equal(now, now + centroids.cols, before);
      }
    });
    float longest[2] = {};
    for (const move& each : moves_) {
      longest[1] = std::max(longest[1], std::min(each.length, longest[0]));
      longest[0] = std::max(longest[0], each.length);
    }
    for (move& each : moves_) each.drop = each.length + longest[each.length == longest[0] ? 1 : 0];
  }

  void gather_movers(const matrix_ref<const T>& centroids) {
    mover_count_ = std::count_if(moves_.begin(), moves_.end(), std::mem_fn(&move::has_moved));
    // A row that a mover threatens is read twice, and meets every centroid after all.
    const index_t spared = centroids.rows - mover_count_ * 5 / 4 - 16;
    meets_movers_ = mover_count_ == 0 || spared * (centroids.cols + 5) >= 2048;
    if (!meets_movers_ || mover_count_ == 0) return;
    for (index_t j = 0, place = 0; j < centroids.rows; ++j) {
      if (moves_[j].has_moved) std::copy_n(&centroids(j, 0), centroids.cols, &moved_.ref()(place++, 0));
    }
    movers_->prepare(moved_.cref().middle_rows(0, mover_count_));
  }

  /// Picking a row out of a column-major table costs about as much as scoring it against 64 centroids.
  [[nodiscard]] bool is_quicker_to_score_all(index_t open, index_t resting, index_t count) const {
    const index_t clusters = last_.rows();
    return table_.values.row_stride == 1 &&
           count * (clusters + 8) < open * (clusters + 64) + resting * (mover_count_ + 64);
  }

  /// Of rows whose centroids are at rest, keeps those that no mover can have taken, and returns how many they
  /// are. Their leads still hold against the other centroids at rest.
  index_t keep_safe_from_movers(index_t* rows, index_t count, int worker) const {
    double squares[most_rows];
    std::fill_n(squares, count, std::numeric_limits<double>::max());
    if (mover_count_ > 0) movers_->bound_below({rows[0], count, rows}, squares, worker);
    index_t safe = 0;
    for (index_t i = 0; i < count; ++i) {
      row_bound& known = bounds_.data()[rows[i]];
      const float lead = row_bound::distance_below(squares[i]) - known.radius;
      known.lead = std::min(known.lead, lead);
      rows[safe] = rows[i];
      safe += lead > 0 ? 1 : 0;
    }
    return safe;
  }

  /// `some` are among `rows`, and in the same order. Returns how many are left.
  static index_t remove_rows(index_t* rows, index_t count, const index_t* some, index_t how_many) {
    index_t removed = 0;
    for (index_t i = 0; i < count; ++i) {
      rows[i - removed] = rows[i];
      removed += removed < how_many && rows[i] == some[removed] ? 1 : 0;
    }
    return count - removed;
  }

  executor cpu_;
  cluster_table<T> table_;
  buffer<row_bound> bounds_;
  buffer<T> last_;   ///< The centroids of the search before.
  buffer<T> moved_;  ///< Those that have moved since, as they are now.
  std::unique_ptr<row_filter<T>> movers_;
  index_t mover_count_ = 0;
  std::vector<move> moves_;    ///< By label. Empty until the rows have bounds.
  bool meets_movers_ = false;  ///< Whether they are few enough to be worth a test of their own.
  bool has_searched_ = false;
};

}  // namespace paraxis::detail::cpu
