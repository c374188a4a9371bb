#include "support/hard_tables.hpp"

#include <algorithm>
#include <concepts>

namespace paraxis::test {
namespace {

constexpr shape size{1500, 4};

/// `far` is the largest offset that leaves a spread of 1 a few digits.
std::vector<hard_table> tables_with(double far) {
  const matrix noise = ordinary_table<double>(size);
  const matrix distant = affine(noise, 1, far);
  const vector weights = random_weights(size.rows);
  std::vector<hard_table> tables{
      {"far from zero", distant},
      {"far below zero, with weights", affine(noise, 1, -far), weights},
      {"NaN in the skipped rows", with_skipped_rows(distant, weights, not_a_number), weights},
      {"infinity in the skipped rows", with_skipped_rows(distant, weights, -infinity), weights},
      {"huge values in the skipped rows", with_skipped_rows(distant, weights, 3e38), weights},
      {"huge weights", distant, weights * 1e200}};
  const auto add = [&](const char* name, auto change) {
    hard_table table{name, distant};
    change(table.x, table.weights);
    tables.push_back(table);
  };

  add("sorted columns", [](matrix& x, vector& /*weights*/) {
    for (index_t col = 0; col < 2; ++col) std::sort(x.col(col).begin(), x.col(col).end());
  });
  add("a drifting column",
      [&](matrix& x, vector& /*weights*/) { x.col(1) += vector::LinSpaced(size.rows, 0, far); });
  add("a step in the last rows", [&](matrix& x, vector& /*weights*/) { x.col(2).tail(3).array() -= far; });
  add("an outlier in the first row", [](matrix& x, vector& /*weights*/) { x(0, 0) = 1e15; });
  add("an outlier in the second row", [](matrix& x, vector& /*weights*/) { x(1, 3) = -1e15; });
  add("a column of zeros but for one tiny value", [](matrix& x, vector& /*weights*/) {
    x.col(1).setZero();
    x(1, 1) = 1e-15;
  });
  add("a constant column", [](matrix& x, vector& /*weights*/) { x.col(1).setConstant(0.1); });
  add("a column that is constant where it counts", [&](matrix& x, vector& counts) {
    counts = weights;
    x.col(1) = with_skipped_rows(filled({size.rows, 1}, 0.1), weights, 77);
  });
  add("nearly all of the weight on a few distant rows", [&](matrix& x, vector& counts) {
    x = noise;
    x.middleRows(1, 9).array() += far;
    counts = filled({size.rows, 1}, 1e-24);
    counts.segment(1, 9).setOnes();
  });
  add("nearly every row skipped", [](matrix& x, vector& counts) {
    counts = filled({size.rows, 1}, 0);
    counts.segment(1, 9).setOnes();
    x = with_skipped_rows(x, counts, not_a_number);
  });
  return tables;
}

}  // namespace

template <class T>
const std::vector<hard_table>& hard_tables() {
  static const std::vector<hard_table> tables = [] {
    std::vector<hard_table> made = tables_with(std::same_as<T, float> ? 3e4 : 1e9);
    for (hard_table& table : made) table.x = rounded<T>(table.x);
    return made;
  }();
  return tables;
}

template const std::vector<hard_table>& hard_tables<float>();
template const std::vector<hard_table>& hard_tables<double>();

}  // namespace paraxis::test
