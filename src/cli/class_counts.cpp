#include "class_counts.hpp"

#include "gather.hpp"

namespace cli {

void class_counts::add(const selection& piece, std::span<const int> labels) {
  const std::vector<std::string> classes = piece.class_names();
  for (std::size_t row = 0; row < labels.size(); ++row)
    ++counts_.try_emplace(classes[row], clusters_ + 1).first->second[labels[row] + 1];
  constexpr index_t bytes_per_class = 128;
  if (std::ssize(counts_) * (bytes_per_class + 8 * clusters_) > memory_)
    refuse("--truth: column ", quote(piece.truth_name()), " has too many classes to count within --memory");
}

Eigen::MatrixX<index_t> class_counts::gather() const {
  const auto of_ranks = job::gather_values(counts_);
  std::map<std::string, index_t> rows;
  for (const auto& counts : of_ranks) {
    for (const auto& [name, by_label] : counts) rows.try_emplace(name, std::ssize(rows));
  }
  Eigen::MatrixX<index_t> table = Eigen::MatrixX<index_t>::Zero(std::ssize(rows), clusters_ + 1);
  for (const auto& counts : of_ranks) {
    for (const auto& [name, by_label] : counts)
      table.row(rows[name]) += Eigen::RowVectorX<index_t>::Map(by_label.data(), clusters_ + 1);
  }
  return table;
}

}  // namespace cli
