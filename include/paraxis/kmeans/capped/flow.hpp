#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <queue>
#include <span>
#include <utility>
#include <vector>

#include "paraxis/kmeans/capped/tasks.hpp"

namespace paraxis::detail {

/// Moves rows until every cluster has from 1 to `cap` of them, at the least cost: a minimum-cost flow by
/// successive shortest paths, on the host. It starts from the rows' choices at some prices, and is quick if
/// those were nearly right.
///
/// The nodes are the clusters, and an arc moves one row. Places that no row takes are filled by vacancies,
/// which cost nothing anywhere and move through one more node, the hub. So each cluster must end up exactly
/// full.
class capped_flow {
 public:
  /// `labels` and `lists` are those of the rows that may move, while `sizes` counts all rows. The least price
  /// is 0.
  capped_flow(std::vector<int> labels, std::vector<candidate> lists, const std::vector<index_t>& sizes,
              index_t cap, std::vector<double> prices)
      : labels_(std::move(labels)),
        lists_(std::move(lists)),
        width_(std::ssize(lists_) / std::ssize(labels_)),
        hub_(std::ssize(sizes)),
        cap_(cap),
        prices_(std::move(prices)),
        excess_(hub_ + 1),
        vacancies_(hub_),
        arcs_(hub_),
        paths_(hub_ + 1) {
    for (index_t cluster = 0; cluster < hub_; ++cluster) {
      if (prices_[cluster] == 0) vacancies_[cluster] = std::clamp<index_t>(cap - sizes[cluster], 0, cap - 1);
      excess_[cluster] = sizes[cluster] + vacancies_[cluster] - cap;
      excess_[hub_] -= excess_[cluster];
    }
    prices_.push_back(0);
    for (index_t row = 0; row < std::ssize(labels_); ++row) offer(row);
  }

  /// Returns false if these rows' lists allow no such assignment.
  [[nodiscard]] bool solve() {
    // A search from a cluster stays near it, since it may end at any vacancy.
    for (index_t cluster = 0; cluster < hub_; ++cluster) {
      while (excess_[cluster] > 0) {
        if (drain(cluster, 1) == 0) return false;
      }
    }
    // One from the hub may cover most of the graph, so it serves as many clusters as it is likely to.
    for (index_t served = 1; excess_[hub_] > 0;) {
      served = drain(hub_, 4 * served);
      if (served == 0) return false;
    }
    return true;
  }

  [[nodiscard]] const std::vector<int>& labels() const { return labels_; }

  /// At which the rows that could move would choose those labels.
  [[nodiscard]] std::vector<double> prices() const {
    std::vector<double> prices(hub_);
    for (index_t cluster = 0; cluster < hub_; ++cluster)
      prices[cluster] = std::max(prices_[cluster] - prices_[hub_], 0.0);
    return prices;
  }

 private:
  static constexpr double impossible = std::numeric_limits<double>::max();
  static constexpr index_t no_node = -1;

  /// Holds pairs of a cost and a row or node, the cheapest on top.
  using min_heap = std::priority_queue<std::pair<double, index_t>, std::vector<std::pair<double, index_t>>,
                                       std::greater<>>;

  /// The rows that could move from one cluster to another, by their extra cost. Some may have left already.
  struct arc {
    index_t to;
    double least = impossible;  ///< That of the first which has not.
    min_heap rows{};
  };

  /// The last arc of the shortest path to a node.
  struct path_end {
    double length = impossible;
    index_t from = no_node;
    double cost = 0;
  };

  arc& arc_between(index_t from, index_t to) {
    std::vector<arc>& arcs = arcs_[from];
    const auto found =
        std::partition_point(arcs.begin(), arcs.end(), [&](const arc& each) { return each.to < to; });
    return found != arcs.end() && found->to == to ? *found : *arcs.insert(found, arc{to});
  }

  [[nodiscard]] std::span<const candidate> list_of(index_t row) const {
    return {&lists_[row * width_], static_cast<std::size_t>(width_)};
  }

  void offer(index_t row) {
    const index_t own = labels_[row];
    const double paid = std::ranges::find(list_of(row), own, &candidate::cluster)->cost;
    for (const auto& [cost, cluster] : list_of(row)) {
      if (cluster == own) continue;
      arc& way = arc_between(own, cluster);
      way.rows.emplace(cost - paid, row);
      way.least = way.rows.top().first;
    }
  }

  void move_row(index_t from, index_t to) {
    const index_t row = arc_between(from, to).rows.top().second;
    labels_[row] = static_cast<int>(to);
    for (const candidate& listed : list_of(row)) {
      if (listed.cluster == from) continue;
      arc& way = arc_between(from, listed.cluster);
      while (!way.rows.empty() && labels_[way.rows.top().second] != from) way.rows.pop();
      way.least = way.rows.empty() ? impossible : way.rows.top().first;
    }
    offer(row);
  }

  /// A cluster may not be all vacancies.
  double cost_between(index_t from, index_t to) {
    if (from == hub_) return vacancies_[to] < cap_ - 1 ? 0 : impossible;
    if (to == hub_) return vacancies_[from] > 0 ? 0 : impossible;
    return arc_between(from, to).least;
  }

  /// Sends a node's excess to its nearest few sinks. Returns how many units went.
  index_t drain(index_t source, index_t most_sinks) {
    const index_t before = excess_[source];
    for (const index_t sink : find_paths(source, most_sinks)) {
      while (excess_[source] > 0 && is_sink(sink, source) && is_open_to(sink)) augment(sink);
    }
    return before - excess_[source];
  }

  [[nodiscard]] bool is_sink(index_t node, index_t source) const {
    return node == hub_ ? source != hub_ : excess_[node] < 0;
  }

  /// Dijkstra's search, in costs that the prices keep from being negative. Returns the sinks that it reached,
  /// and changes the prices so that the paths to them are free.
  std::vector<index_t> find_paths(index_t source, index_t most_sinks) {
    for (const index_t node : std::exchange(seen_, {source})) paths_[node] = {};
    min_heap open;
    open.emplace(paths_[source].length = 0, source);
    std::vector<index_t> sinks;
    double farthest = 0;
    while (!open.empty()) {
      const auto [length, node] = open.top();
      open.pop();
      if (length > paths_[node].length) continue;
      farthest = length;
      if (is_sink(node, source)) sinks.push_back(node);
      if (std::ssize(sinks) == most_sinks) break;
      extend_paths(node, open);
    }
    for (const index_t node : seen_) prices_[node] += std::max(farthest - paths_[node].length, 0.0);
    return sinks;
  }

  void extend_paths(index_t from, min_heap& open) {
    const auto follow = [&](index_t to, double cost) {
      if (cost == impossible) return;
      const double length = paths_[from].length + std::max(cost + prices_[to] - prices_[from], 0.0);
      if (length >= paths_[to].length) return;
      if (paths_[to].length == impossible) seen_.push_back(to);
      paths_[to] = {length, from, cost};
      open.emplace(length, to);
    };
    if (from == hub_) {
      for (index_t cluster = 0; cluster < hub_; ++cluster) follow(cluster, cost_between(hub_, cluster));
    } else {
      follow(hub_, cost_between(from, hub_));
      for (const arc& way : arcs_[from]) follow(way.to, way.least);
    }
  }

  /// Whether the path to a node is still a shortest one, after the moves along other paths.
  bool is_open_to(index_t node) {
    for (; paths_[node].from != no_node; node = paths_[node].from) {
      if (cost_between(paths_[node].from, node) > paths_[node].cost) return false;
    }
    return true;
  }

  void augment(index_t node) {
    ++excess_[node];
    for (; paths_[node].from != no_node; node = paths_[node].from) {
      const index_t from = paths_[node].from;
      if (from == hub_) {
        ++vacancies_[node];
      } else if (node == hub_) {
        --vacancies_[from];
      } else {
        move_row(from, node);
      }
    }
    --excess_[node];
  }

  std::vector<int> labels_;
  std::vector<candidate> lists_;
  index_t width_;
  index_t hub_;
  index_t cap_;
  std::vector<double> prices_;
  std::vector<index_t> excess_;  ///< By node. Negative where rows or vacancies are lacking.
  std::vector<index_t> vacancies_;
  std::vector<std::vector<arc>> arcs_;  ///< From each cluster, in the order of their ends.
  std::vector<path_end> paths_;
  std::vector<index_t> seen_;  ///< The nodes that have a path.
};

}  // namespace paraxis::detail
