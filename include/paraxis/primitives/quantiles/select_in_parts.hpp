#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "paraxis/primitives/quantiles/digit_search.hpp"
#include "paraxis/primitives/quantiles/row_slices.hpp"
#include "paraxis/primitives/reductions/merge_moments.hpp"

// Radix select on a table in parts: one pass for each byte of a value, with histograms summed over parts and
// ranks.
namespace paraxis::detail {

/// Weights take a pass of their own.
template <class T, class K>
row_slices slice_parts(table_parts<T, K>& table, const column_summary& summary,
                       const progress_callback& progress) {
  row_slices own{summary.rows, summary.weight};
  if (table.ranks().all(!table.has_weights())) return own;
  for_weighted_parts(table, progress, "weights", [&](const table_part<T>& part, const weighting& weights) {
    own.take(table.where().k, weights, part.values.rows);
  });
  return table.ranks().all_reduce(own, [](row_slices& lower, const row_slices& higher) {
    lower.lightest = std::min(lower.lightest, higher.lightest);
    lower.all_places += higher.all_places;
  });
}

/// The histograms of the digit at bit `shift`, summed over all parts and MPI ranks.
template <class T, class K>
std::vector<digit_count> count_in_parts(table_parts<T, K>& table, row_slices slices,
                                        const std::vector<digit_search>& searches, int shift,
                                        const progress_callback& progress) {
  const K& k = table.where().k;
  const bool is_weighted = std::exchange(slices.all_places, 0) > 0;
  std::vector<digit_count> counts(table.cols() * digit_search::bins);
  for_weighted_parts(table, progress, "quantiles", [&](const table_part<T>& part, const weighting& weights) {
    const buffer<index_t> places =
        is_weighted ? slices.take(k, weights, part.values.rows) : buffer<index_t>();
    stage(*part.progress, "quantiles").report(1 - static_cast<double>(shift) / (8 * sizeof(T)));
    count_digits(k, part.values.wide(), places.data(), searches, shift, counts);
  });
  return table.ranks().sum(std::move(counts));
}

/// Column by column, the values at these ranks.
template <class T, class K>
std::vector<double> select_in_parts(table_parts<T, K>& table, const row_slices& slices,
                                    const std::vector<index_t>& places, const progress_callback& progress) {
  const index_t wanted = std::ssize(places);
  std::vector<double> found(table.cols() * wanted);
  for (index_t first = 0; first < wanted; first += digit_search::ranks) {
    std::vector<digit_search> searches(table.cols(), digit_search::start(places, first));
    for (int shift = 8 * sizeof(T) - digit_search::digit_bits; shift >= 0;
         shift -= digit_search::digit_bits) {
      const std::vector<digit_count> counts = count_in_parts(table, slices, searches, shift, progress);
      for (index_t col = 0; col < table.cols(); ++col) {
        const digit_search before = searches[col];
        for (int i = 0; i < digit_search::ranks; ++i)
          before.take_digit(&counts[col * digit_search::bins], i, searches[col]);
      }
    }
    for (index_t col = 0; col < table.cols(); ++col) {
      for (index_t i = first; i < std::min(first + digit_search::ranks, wanted); ++i)
        found[col * wanted + i] = sort_key<T>::value(searches[col].leading[i - first]);
    }
  }
  return found;
}

}  // namespace paraxis::detail
