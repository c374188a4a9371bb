#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "paraxis/kmeans/cluster_rows.hpp"
#include "paraxis/kmeans/sparse/parts.hpp"
#include "paraxis/primitives/reductions/merge_moments.hpp"

namespace paraxis::detail {

/// How clustering reads a row.
enum class row_reading { plain, logarithms, direction };

template <class T>
struct cluster_part {
  cluster_table<T> table;
  index_t number = 0;     ///< Among this rank's parts.
  index_t first_row = 0;  ///< Among this rank's rows.
};

/// A table's parts, all with the same centre and scale (their "frame"). A rank's rows are "kept" if they are
/// resident in one piece; only then can per-row state last between passes.
template <class T, cluster_kernels<T> K>
class cluster_parts {
 public:
  using visitor = std::function<void(const cluster_part<T>&)>;

  /// Reads the table, and refuses what cannot be read that way.
  cluster_parts(table_parts<T, K>& table, row_reading reading, const progress_callback& progress)
      : context_(table.where()), parts_(&table), frame_(table.cols()) {
    if (table.is_in_one_piece() && table.part_rows() > 0) table.make_resident();
    const column_summary summary = survey(progress);
    take(table, summary, reading, progress);
  }

  cluster_parts(sparse_table_parts<T, K>& table, row_reading reading, const progress_callback& progress)
      : context_(table.where()), sparse_parts_(&table), frame_(table.cols()) {
    const column_summary summary = table.moments(progress);
    table.for_each({}, {}, [&](const auto& part) {
      part_weights_.push_back(weigh_part(k(), part.weights, part.values.rows).total);
    });
    all_entries_ = ranks().sum(static_cast<double>(table.own_entries()));
    take(table, summary, reading, progress);
  }

  /// For a table that is already framed, and local to this rank.
  cluster_parts(const K& k, const cluster_table<T>& table)
      : context_{k},
        frame_(table.cols()),
        table_(table),
        part_rows_(table.rows()),
        own_rows_(table.rows()),
        all_rows_(table.rows()) {}

  /// The same rows, which must stay resident, for another executor. `other` must outlive it.
  cluster_parts(const K& k, const cluster_parts& other) : cluster_parts(k, other.table_) {
    positive_rows_ = other.positive_rows_;
    all_entries_ = other.all_entries_;
    is_weighted_ = other.is_weighted_;
    weight_scale_ = other.weight_scale_;
    variance_ = other.variance_;
    part_weights_ = other.part_weights_;
  }

  [[nodiscard]] const K& k() const { return context_.k; }
  [[nodiscard]] const rank_group& ranks() const { return context_.ranks; }
  [[nodiscard]] bool has_budget() const { return context_.memory_budget > 0; }
  [[nodiscard]] bool is_kept() const { return is_kept_; }
  /// The frame, with the rows if they are kept.
  [[nodiscard]] const cluster_table<T>& table() const { return table_; }

  [[nodiscard]] index_t part_rows() const { return part_rows_; }
  [[nodiscard]] index_t own_rows() const { return own_rows_; }
  [[nodiscard]] index_t all_rows() const { return all_rows_; }
  [[nodiscard]] index_t rows_before() const { return rows_before_; }
  [[nodiscard]] index_t positive_rows() const { return positive_rows_; }
  /// How many entries all ranks store, if the table is sparse.
  [[nodiscard]] std::optional<double> all_entries() const { return all_entries_; }
  /// Whether any rank's rows have weights. Kernels see them times `weight_scale`.
  [[nodiscard]] bool is_weighted() const { return is_weighted_; }
  [[nodiscard]] double weight_scale() const { return weight_scale_; }
  [[nodiscard]] const std::vector<double>& part_weights() const { return part_weights_; }
  /// The mean of the columns' variances, as a squared distance.
  [[nodiscard]] double variance() const { return variance_; }

  /// Reports a step of an algorithm, unless the passes of that step report for themselves.
  void report_step(const stage& stage, index_t step, index_t steps) const {
    if (is_kept()) stage.report(step, steps);
  }

  /// Whether steps can be queued without host synchronisation: there is no sum over parts or ranks.
  [[nodiscard]] bool stays_resident() const { return is_kept() && ranks().is_alone(); }

  /// Above this many seeds, k-means|| is faster. On rows that are not kept, k-means++ takes two passes a
  /// seed, and k-means|| thirteen in all. Its candidates are dense, which a sparse table's rows never repay.
  [[nodiscard]] index_t most_greedy_seeds() const {
    if (!ranks().all(is_kept())) return 16;
    return all_entries_ ? all_rows_ : 255;
  }

  /// Visits each of this rank's parts, or those that are `wanted`. Kept rows report no progress.
  void for_each(const stage& stage, const visitor& visit, const std::vector<bool>* wanted = nullptr) const {
    if (is_kept()) {
      if (table_.rows() > 0 && (wanted == nullptr || wanted->front())) visit({table_});
      return;
    }
    const progress_callback report = [&](const progress& state) {
      stage.report(state.fraction);
      return true;
    };
    const auto visit_framed = [&](const auto& part) {
      visit({framed(part).table(), part.number, part.first_row});
    };
    for_stored(report, {}, visit_framed, wanted);
  }

  /// Makes the resident `total` the sum, over all parts and ranks, of what `fill(part)` writes to it.
  void add_up(const stage& stage, const matrix_ref<double>& total, const visitor& fill) const {
    if (stays_resident()) return fill({table_});
    std::vector<double> sum(total.rows * total.cols);
    for_each(stage, [&](const cluster_part<T>& part) {
      fill(part);
      std::ranges::transform(sum, download(k(), total.read_only()), sum.begin(), std::plus());
    });
    assign(k(), ranks().sum(std::move(sum)), total);
  }

 private:
  void take(const auto& table, const column_summary& summary, row_reading reading,
            const progress_callback& progress) {
    is_kept_ = table.is_in_one_piece();
    is_weighted_ = !ranks().all(!table.has_weights());
    part_rows_ = table.part_rows();
    own_rows_ = table.own_rows();
    all_rows_ = table.all_rows();
    rows_before_ = table.rows_before();
    positive_rows_ = summary.rows;
    const double unit = power_of_two_within(std::sqrt(summary.weight / static_cast<double>(summary.rows)));
    weight_scale_ = std::min(1 / (unit * unit), 0x1p1022);
    for (double& weight : part_weights_) weight *= weight_scale_;

    if (reading == row_reading::direction) {
      frame_directions(progress);
    } else {
      const bool is_narrow = parts_ != nullptr && parts_->only_piece().values.is_narrow();
      variance_ = frame_.frame_by_summary(k(), summary, is_narrow);
      if (reading == row_reading::logarithms) require_positive(summary, progress);
    }
    table_ = frame_.table();
    table_.sums_logs = reading == row_reading::logarithms;
    if (is_kept()) keep(progress);
  }

  /// Visits the parts as they are stored.
  void for_stored(const progress_callback& progress, std::string_view name, const auto& visit,
                  const std::vector<bool>* wanted = nullptr) const {
    if (sparse_parts_ != nullptr) return sparse_parts_->for_each(progress, name, visit, wanted);
    parts_->for_each(progress, name, visit, wanted);
  }

  column_summary survey(const progress_callback& progress) {
    column_summary own;
    for_weighted_parts(
        *parts_, progress, "moments", [&](const table_part<T>& part, const weighting& weights) {
          own = merge_moments<T>(own, summarize_columns(k(), part.values, weights, *part.progress));
          part_weights_.resize(part.number + 1);
          part_weights_.back() = weights.total;
        });
    return moments_of_all_ranks(*parts_, std::move(own));
  }

  [[nodiscard]] cluster_rows<T> framed(const auto& part) const {
    cluster_rows<T> rows(k(), part.values, part.weights, {.scale = weight_scale_});
    if (by_direction_) rows.use_directions(k());
    rows.frame_like(table_);
    return rows;
  }

  void keep(const progress_callback& progress) {
    for_stored(progress, {}, [&](const auto& part) { table_ = kept_.emplace(framed(part)).table(); });
  }

  void require_positive(const column_summary& summary, const progress_callback& progress) {
    for (index_t col = 0; col < parts_->cols(); ++col) {
      if (summary.columns[col].minimum > 0) continue;
      parts_->for_each(progress, "moments",
                       [&](const table_part<T>& part) { framed(part).require_positive(k(), col); });
      return;  // Another rank has the row.
    }
  }

  /// Centres the unit vectors on their mean, which takes a pass of its own.
  void frame_directions(const progress_callback& progress) {
    const index_t cols = frame_.table().cols();
    by_direction_ = true;
    std::vector<T> mean(cols);
    frame_.frame_by_directions(k(), packed_ref<const T>(mean.data(), 1, cols));
    table_ = frame_.table();
    const buffer<double> sums = k().template allocate<double>(1, cols + 1);
    std::vector<double> totals(cols + 1);
    for_stored(progress, "directions", [&](const auto& part) {
      sum_clusters(k(), framed(part).table(), filled_vector(k(), part.values.rows, 0).data(), sums.ref());
      std::ranges::transform(totals, fetch(k(), sums), totals.begin(), std::plus());
    });
    totals = ranks().sum(std::move(totals));
    for (index_t col = 0; col < cols; ++col) mean[col] = static_cast<T>(totals[col] / totals[cols]);
    frame_.frame_by_directions(k(), packed_ref<const T>(mean.data(), 1, cols));
    variance_ = std::max(0.0, 1 - std::inner_product(mean.begin(), mean.end(), mean.begin(), 0.0, std::plus(),
                                                     std::multiplies<double>())) /
                static_cast<double>(cols);
  }

  context<K> context_;
  table_parts<T, K>* parts_ = nullptr;
  const sparse_table_parts<T, K>* sparse_parts_ = nullptr;
  cluster_rows<T> frame_;
  std::optional<cluster_rows<T>> kept_;
  cluster_table<T> table_;
  index_t part_rows_ = 0;
  index_t own_rows_ = 0;
  index_t all_rows_ = 0;
  index_t rows_before_ = 0;
  index_t positive_rows_ = 0;
  std::optional<double> all_entries_;
  bool is_kept_ = true;
  bool is_weighted_ = false;
  bool by_direction_ = false;
  double weight_scale_ = 1;
  double variance_ = 0;
  std::vector<double> part_weights_;
};

}  // namespace paraxis::detail
