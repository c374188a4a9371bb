#pragma once

#include <span>
#include <vector>

#include "paraxis/core/index.hpp"

namespace paraxis::detail {

/// How a row compares with the sums and means of some others, by column. Zeros that fit are not counted.
struct agreement {
  int sums = 0;
  int means = 0;
  int misfits = 0;
  double chance = 1;  ///< Roughly, that an ordinary row would come as near.

  [[nodiscard]] bool is_mostly_right() const { return sums + means > misfits; }
  /// Means alone must all fit, since the centre point of an experiment is the mean of all but its results.
  [[nodiscard]] bool is_convincing() const { return misfits == 0 || (sums > 0 && sums + means >= misfits); }
};

/// Running sums of some rows. Missing cells are left out.
class column_sums {
 public:
  /// Takes every `step`th cell.
  void add(std::span<const double> row, index_t step = 1, double times = 1);
  void add(const column_sums& later);
  [[nodiscard]] column_sums without(std::span<const double> row) const;
  [[nodiscard]] index_t rows() const { return rows_; }

  /// A sum or mean of fewer than `fewest_terms` does not fit. With `needs_all`, one misfit spoils the rest.
  [[nodiscard]] agreement compare(std::span<const double> row, int fewest_terms,
                                  bool needs_all = false) const;
  /// Whether some cell is its column's sum with no allowance for rounding. The row may be one of these.
  [[nodiscard]] bool has_exact_sum(std::span<const double> row, bool is_included) const;
  /// If these are a sample of about `all_rows`: whether the row could be their sum or mean.
  [[nodiscard]] bool could_be_summed_up_by(std::span<const double> row, index_t all_rows) const;

 private:
  struct sum {
    double total = 0;
    double squares = 0;
    double count = 0;
    double terms = 0;  ///< Those that are not 0.
    double last = 0;
    double unit = 1;  ///< The last printed place in the first rows.

    [[nodiscard]] double mean() const { return total / count; }
    [[nodiscard]] double deviation() const;
    void compare(double x, int fewest_terms, agreement& found) const;
  };

  std::vector<sum> sums_;
  index_t rows_ = 0;
};

}  // namespace paraxis::detail
