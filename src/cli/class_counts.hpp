#pragma once

#include <Eigen/Core>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "selection.hpp"

namespace cli {

/// For `--truth` on a table in pieces: how many rows of each class have each label.
class class_counts {
 public:
  /// Refuses more classes than `memory` has room for.
  class_counts(index_t clusters, index_t memory) : clusters_(clusters), memory_(memory) {}

  /// A label is a cluster, or -1.
  void add(const selection& piece, std::span<const int> labels);

  /// Of all ranks, with a row for each class.
  [[nodiscard]] Eigen::MatrixX<index_t> gather() const;

 private:
  index_t clusters_;
  index_t memory_;
  std::map<std::string, std::vector<index_t>> counts_;
};

}  // namespace cli
