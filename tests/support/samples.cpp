#include "support/samples.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "support/reference.hpp"

namespace paraxis::test {
namespace {

/// No two neighbours share a term, so that a map applied to the wrong column shows.
detail::column_map map_for(index_t col, map_terms terms) {
  const double prescale = std::ldexp(1.0, static_cast<int>(col % 3) - 1);
  const double origin = (1000 + 0.25 * (col % 1009)) * prescale;
  if (terms == map_terms::shift_only) return {prescale, origin};
  return {prescale, origin, 0.7 + 0.1 * (col % 11), 0.03 * (col % 5) - 0.05};
}

double factor_of(const sample& table, index_t row) {
  return table.row_factors.size() > 0 ? table.row_factors[row] : 1;
}

}  // namespace

const matrix& sample::gram() const {
  if (!known_gram) known_gram = cross_product(z, z);
  return *known_gram;
}

std::ostream& operator<<(std::ostream& out, const sample& table) {
  return out << table.size() << (table.maps.size() > 0 ? ", mapped" : "")
             << (table.row_factors.size() > 0 ? ", weighted" : "");
}

template <class T>
sample make_sample(shape size, reading kind, map_terms terms, index_t turn) {
  sample table{.values = random_matrix(size, size.rows + size.cols),
               .z = filled(size, 0),
               .magnitudes = filled(size, 0),
               .layouts = layouts_in_turn(turn)};
  if (kind != reading::plain) table.maps.resize(4, size.cols);
  if (kind == reading::mapped_and_weighted) table.row_factors = random_weights(size.rows).cwiseSqrt();

  for (index_t col = 0; col < size.cols; ++col) {
    const detail::column_map map = kind == reading::plain ? detail::column_map{} : map_for(col, terms);
    if (kind != reading::plain) table.maps.col(col) << map.prescale, map.origin, map.factor, map.offset;
    for (index_t row = 0; row < size.rows; ++row) {
      const T value = static_cast<T>(table.values(row, col) + map.origin / map.prescale);
      const long double scaled = (static_cast<long double>(value) * map.prescale - map.origin) * map.factor;
      const double factor = factor_of(table, row);
      table.values(row, col) = factor > 0 ? value : not_a_number;
      table.z(row, col) = static_cast<double>((scaled - map.offset) * factor);
      table.magnitudes(row, col) = static_cast<double>((std::abs(scaled) + std::abs(map.offset)) * factor);
    }
  }
  return table;
}

template <class T>
const std::vector<sample>& awkward_samples(map_terms terms) {
  constexpr shape shapes[] = {{1, 1},     {1, 33},    {2, 3},     {5, 300},   {1000, 1},  {37, 7},
                              {513, 17},  {129, 33},  {64, 64},   {255, 65},  {130, 127}, {257, 129},
                              {270, 241}, {150, 300}, {30011, 3}, {9001, 17}, {2100, 100}};
  static std::map<map_terms, std::vector<sample>> made;
  std::vector<sample>& samples = made[terms];
  if (!samples.empty()) return samples;
  index_t turn = 0;
  for (const shape size : shapes) {
    for (const reading kind : every_reading) samples.push_back(make_sample<T>(size, kind, terms, turn++));
    ++turn;  // Pairs the readings with other layouts next time.
  }
  return samples;
}

verdict are_totals_of(const std::vector<detail::column_total>& totals, const sample& table, double error) {
  const index_t cols = table.size().cols;
  if (std::ssize(totals) != cols) return {"there is not one total for each column"};
  matrix found(4, cols);
  matrix expected(4, cols);
  matrix allowed(4, cols);
  for (index_t col = 0; col < cols; ++col) {
    long double sum = 0;
    long double squares = 0;
    double sum_bound = 0;
    double minimum = infinity;
    double maximum = -infinity;
    for (index_t row = 0; row < table.size().rows; ++row) {
      const double factor = factor_of(table, row);
      if (factor == 0) continue;
      const long double z = table.z(row, col);
      sum += factor * z;
      squares += z * z;
      sum_bound += factor * table.magnitudes(row, col);
      minimum = std::min(minimum, table.values(row, col));
      maximum = std::max(maximum, table.values(row, col));
    }
    found.col(col) << totals[col].sum, totals[col].squares, totals[col].minimum, totals[col].maximum;
    expected.col(col) << static_cast<double>(sum), static_cast<double>(squares), minimum, maximum;
    allowed.col(col) << error * sum_bound, error * table.magnitudes.col(col).squaredNorm(), 0, 0;
  }
  verdict outcome = near(found, expected, allowed);
  if (!outcome) outcome.fault += " (the rows are the sum, squares, minimum and maximum)";
  return outcome;
}

template sample make_sample<float>(shape, reading, map_terms, index_t);
template sample make_sample<double>(shape, reading, map_terms, index_t);
template const std::vector<sample>& awkward_samples<float>(map_terms);
template const std::vector<sample>& awkward_samples<double>(map_terms);

}  // namespace paraxis::test
