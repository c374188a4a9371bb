#pragma once

#include <span>
#include <vector>

#include "paraxis/data/view.hpp"

namespace paraxis::detail {

/// The last printed place of a number, such as 0.01, and at most `unit`.
double printed_unit(double value, double unit = 1);

/// How a row compares with the sums and means of some others, by column. Zeros that fit are not counted.
struct agreement {
  int sums = 0;
  int exact_sums = 0;  ///< Those that need no allowance for rounding.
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
  explicit column_sums(std::size_t columns = 0) : sums_(columns) {}

  void add(std::span<const double> row, int times = 1);
  void add(const column_sums& later);
  /// Of every `step`th column of these rows. Only a few of them are looked at for the spread.
  static column_sums of_many(const matrix_view<const double, host_space>& values, index_t first, index_t end,
                             index_t step);
  [[nodiscard]] index_t rows() const { return rows_; }

  /// `units` are the columns' printed ones. A sum or mean of fewer than `fewest_terms` does not fit.
  [[nodiscard]] agreement compare(std::span<const double> row, std::span<const double> units,
                                  index_t fewest_terms) const;

  /// If these are a sample of about `all_rows`: whether the row could be their sum or mean.
  [[nodiscard]] bool could_be_summed_up_by(std::span<const double> row, index_t all_rows) const;

 private:
  struct sum {
    double total = 0;
    double squares = 0;
    double count = 0;
    double terms = 0;  ///< Those that are not 0.
    double last = 0;

    [[nodiscard]] double mean() const { return total / count; }
    [[nodiscard]] double deviation() const;
    /// That an ordinary value falls within a `window` around `x`.
    [[nodiscard]] double chance_of(double x, double window, double unit, bool is_mean) const;
  };

  std::vector<sum> sums_;
  index_t rows_ = 0;
};

}  // namespace paraxis::detail
