#pragma once

#include <algorithm>
#include <vector>

#include "paraxis/kmeans/capped/tasks.hpp"
#include "paraxis/kmeans/cluster_parts.hpp"
#include "paraxis/kmeans/prepared_centroids.hpp"

namespace paraxis::detail {

/// A few candidate clusters for each of this rank's rows, and the one that it has chosen. They are resident
/// even if the rows are not, since the choices are revised many times for each pass over the table.
template <class T, cluster_kernels<T> K>
class shortlists {
 public:
  static constexpr index_t longest = 8;

  shortlists(const cluster_parts<T, K>& rows, index_t clusters)
      : k_(rows.k()),
        rows_(rows),
        segments_{rows.own_rows(), std::max({ceil_div(rows.own_rows(), 1024), 2 * clusters, index_t{2048}})},
        clusters_(k_.template allocate<int>(rows.own_rows(), std::min(clusters, longest), column_major)),
        squares_(k_.template allocate<double>(rows.own_rows(), width(), column_major)),
        labels_(k_.template allocate<int>(rows.own_rows(), 1)),
        margins_(k_.template allocate<double>(rows.own_rows(), 1)),
        counts_(k_.template allocate<int>(segments_.count(), clusters)),
        sizes_(k_.template allocate<index_t>(clusters, 1)) {}

  [[nodiscard]] index_t width() const { return clusters_.cols(); }
  [[nodiscard]] matrix_ref<int> labels() const { return labels_.ref(); }
  [[nodiscard]] std::vector<double> margins() const { return fetch(k_, margins_); }

  /// Lists the clusters of least squared distance plus price, and each row's own as well.
  void renew(const matrix_ref<const T>& centroids, const std::vector<double>& prices, const stage& stage) {
    const std::vector<T> points = on_host(k_, centroids);
    const prepared_centroids<T> prepared(k_, packed_ref(points.data(), centroids.rows, centroids.cols),
                                         rows_.table().scale, prices);
    rows_.for_each(stage, [&](const cluster_part<T>& part) {
      const matrix_ref<int> listed = clusters_.ref().middle_rows(part.first_row, part.table.rows());
      if (width() == centroids.rows) {
        for (index_t place = 0; place < width(); ++place)
          k_.for_entries(listed.rows, 1, fill_values<int>{&listed(0, place), static_cast<int>(place)});
      } else {
        cluster_table<T> table = part.table;
        table.centre = prepared.frame().centre;
        // Only a row of weight 0 can fail.
        static_cast<void>(rank_centroids(k_, table, prepared.panels(), ranking<T>{listed}, {}));
        k_.for_entries(listed.rows, 1, keep_listed{listed, labels_.data() + part.first_row});
      }
      keep_weights(part);
      measure(part, centroids);
    });
  }

  /// Puts each row's label on its list, which then has to be measured again.
  void list_labels() const {
    k_.for_entries(labels_.rows(), 1, keep_listed{clusters_.ref(), labels_.data()});
  }

  /// For centroids that have moved a little.
  void measure_again(const matrix_ref<const T>& centroids, const stage& stage) const {
    rows_.for_each(stage, [&](const cluster_part<T>& part) { measure(part, centroids); });
  }

  /// Lets each row choose at these prices. Returns the clusters' sizes over all ranks, without rows of weight
  /// 0.
  [[nodiscard]] std::vector<index_t> choose(const std::vector<double>& prices) const {
    const buffer<double> resident = upload(k_, prices);
    k_.for_items(segments_.count(), choose_cheapest{lists(), resident.data(), segments_, labels_.data(),
                                                    margins_.data(), counts_.ref()});
    k_.for_entries(sizes_.rows(), 1, add_counts{counts_.cref(), sizes_.data()});
    return rows_.ranks().sum(fetch(k_, sizes_));
  }

  /// Some rows' lists, one after another, on the host.
  [[nodiscard]] std::vector<candidate> of(const std::vector<index_t>& rows) const {
    if (rows.empty()) return {};
    const buffer<index_t> picks = upload(k_, rows);
    const buffer<candidate> gathered = k_.template allocate<candidate>(std::ssize(rows), width());
    k_.for_entries(gathered.rows(), width(), gather_candidates{lists(), picks.data(), gathered.ref()});
    return fetch(k_, gathered);
  }

 private:
  [[nodiscard]] candidate_lists lists() const { return {clusters_.ref(), squares_.ref(), weights_.data()}; }

  void keep_weights(const cluster_part<T>& part) {
    if (part.table.weights == nullptr) return;
    if (weights_.rows() == 0) weights_ = k_.template allocate<double>(rows_.own_rows(), 1);
    k_.copy(packed_ref(part.table.weights, part.table.rows(), 1, row_major, K::on_device),
            weights_.ref().middle_rows(part.first_row, part.table.rows()));
  }

  void measure(const cluster_part<T>& part, const matrix_ref<const T>& centroids) const {
    for (index_t place = 0; place < width(); ++place) {
      measure_rows(k_, part.table, centroids, &clusters_.ref()(part.first_row, place),
                   &squares_.ref()(part.first_row, place));
    }
  }

  K k_;
  const cluster_parts<T, K>& rows_;
  partition segments_;
  buffer<int> clusters_;
  buffer<double> squares_;
  buffer<double> weights_;
  buffer<int> labels_;
  buffer<double> margins_;
  buffer<int> counts_;
  buffer<index_t> sizes_;
};

}  // namespace paraxis::detail
