#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "paraxis/primitives/reductions/column_summary.hpp"
#include "paraxis/primitives/reductions/weighting.hpp"

// Reads a table shifted to near its mean, to avoid cancellation in its sums of squares.
namespace paraxis::detail {

/// A shift close to `mean` with few significant bits: subtracting it from whole numbers is exact.
template <class T>
column_map shift_near(double mean, double spread, const column_total& range) {
  const double prescale = prescale_for<T>(range.minimum, range.maximum);
  const double low = range.minimum * prescale;
  const double high = range.maximum * prescale;
  if (!is_finite(low) || !is_finite(high) || low > high) return {};
  double origin = is_finite(mean) ? mean * prescale : (low + high) / 2;
  const double quantum = is_finite(spread) ? power_of_two_within(spread * prescale / 16) : 0;
  if (quantum > 0x1p-60) origin = std::rint(origin / quantum) * quantum;
  return {prescale, static_cast<T>(std::clamp(origin, low, high))};
}

/// Guesses each column's shift from a few dozen rows spread over the table.
template <class T, column_kernels<T> K>
std::vector<column_map> guess_shifts(const K& k, const widening_ref<T>& x) {
  // The mean of any fifth of the rows is within two deviations of the whole's, so more would be wasted.
  const widening_ref<T> sample = x.every_nth_row(std::max<index_t>(x.rows / 64 | 1, 5));
  const auto count = static_cast<double>(sample.rows);
  const std::vector<column_total> totals = total_columns(k, mapped_table<T>{sample}, {});
  std::vector<column_map> shifts(x.cols);
  std::transform(totals.begin(), totals.end(), shifts.begin(), [&](const column_total& total) {
    // Without its extremes, so that one outlier in the sample does not cost a second pass.
    const double mean =
        count > 8 ? (total.sum - total.minimum - total.maximum) / (count - 2) : total.sum / count;
    return shift_near<T>(mean, (total.maximum - total.minimum) / count, total);
  });
  return shifts;
}

/// A better shift, if the pass that used `shift` came near overflow or underflow, or lay so far from the mean
/// that correcting for it would cancel more than two or three bits.
template <class T>
std::optional<column_map> better_shift(const column_map& shift, const column_total& total,
                                       const column_moment& found) {
  const double drift = prescale_for<T>(total.minimum, total.maximum) / shift.prescale;
  const bool in_range = drift <= 0x1p16 && drift >= 0x1p-40;
  const bool usable = in_range && is_finite(total.squares);
  if (usable && found.offset * found.offset <= 4 * found.mean_square) return std::nullopt;
  const double unknown = std::numeric_limits<double>::infinity();
  const column_map better =
      usable ? shift_near<T>(found.mean(), std::sqrt(found.mean_square) / shift.prescale, total)
             : shift_near<T>(unknown, unknown, total);
  if (better.prescale == shift.prescale && better.origin == shift.origin) return std::nullopt;
  return better;
}

/// Calls `pass(table)`, which returns the column totals, on x shifted to near its mean. The shift is a guess
/// that the totals then confirm, so the table is read again only if the guess was poor.
template <class T, column_kernels<T> K, class Pass>
column_summary centred_pass(const K& k, const widening_ref<T>& x, const weighting& weights, Pass pass) {
  constexpr int most_passes = 8;  // Each gains at least a float's digits; two are rare.
  std::vector<column_map> shifts = guess_shifts(k, x);
  column_summary summary{weights.total, weights.rows.positive, std::vector<column_moment>(x.cols)};
  bool known_finite = false;
  for (int passes = 0; passes < most_passes; ++passes) {
    const buffer<column_map> maps = upload(k, shifts);
    const mapped_table<T> table{x, maps.data(), weights.roots.data()};
    const std::vector<column_total> totals = pass(table);

    bool settled = true;
    for (index_t col = 0; col < x.cols; ++col) {
      const column_total& total = totals[col];
      if (!known_finite && !is_finite(total.sum)) {
        if (const std::optional<cell> bad = find_non_finite(k, table))
          throw non_finite_value(bad->row, bad->col);
        known_finite = true;
      }
      const double offset = total.sum / weights.scaled_total();
      const double mean_square =
          total.minimum == total.maximum
              ? 0
              : std::max(0.0, total.squares / weights.scaled_total() - offset * offset);
      summary.columns[col] = {
          shifts[col].prescale, shifts[col].origin,       offset, mean_square, total.minimum,
          total.maximum,        total.sum / weights.scale};
      if (const auto better = better_shift<T>(shifts[col], total, summary.columns[col])) {
        shifts[col] = *better;
        settled = false;
      }
    }
    if (settled) return summary;
  }
  throw not_converged("the columns' means could not be found to working precision");
}

template <class T, column_kernels<T> K>
column_summary summarize_columns(const K& k, const widening_ref<T>& x, const weighting& weights,
                                 const progress_callback& progress) {
  return centred_pass(k, x, weights, [&](const mapped_table<T>& table) {
    return total_columns(k, table, {progress, "moments"});
  });
}

}  // namespace paraxis::detail
