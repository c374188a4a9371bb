#pragma once

#include <optional>
#include <string>

#include "kmeans/judge.hpp"
#include "kmeans/table.hpp"
#include "outcome.hpp"
#include "peer.hpp"
#include "vectors/rows.hpp"

namespace paraxis::bench::vectors_family {

using kmeans_family::centroid_rows;
using kmeans_family::table;

struct peer_fit {
  peer_run run;
  double inertia = 0;  ///< As `python_side::inertia_of` gives it.
  std::string note;
};

/// The peers' process, which also makes the tables and judges centroids. See peers/vectors/server.py.
///
/// The centroids of several fits lie below each other.
class python_side {
 public:
  explicit python_side(const peer_process& python) : python_(python) {}

  /// Makes it, unless it is the last one asked for. The calls below are about this table.
  const table& table_of(const source& data);
  /// What a reader should know about that table. Usually empty.
  [[nodiscard]] const std::string& remark() const { return remark_; }

  /// Finds each row's nearest centroid anew, and sums the squared distances in double.
  [[nodiscard]] double inertia_of(const row& job, const centroid_rows& centroids) const;
  /// `start` is empty unless the row takes exact steps.
  [[nodiscard]] peer_fit time_fit(const row& job, const centroid_rows& start) const;
  /// The time is that of `calls` searches, each of the table's next rows.
  [[nodiscard]] peer_run time_search(const row& job, const centroid_rows& centroids, index_t m,
                                     index_t calls) const;

 private:
  [[nodiscard]] std::string share(const centroid_rows& centroids) const;

  const peer_process& python_;
  source made_;
  std::optional<table> table_;
  std::string remark_;
};

}  // namespace paraxis::bench::vectors_family
