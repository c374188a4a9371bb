#pragma once

#include <bit>
#include <cstdint>

#include "paraxis/kmeans/batched/cuda/team_rows.cuh"

namespace paraxis::detail::cuda {

/// Clusters' sums in fixed point. They are exact, so the order of the atomics does not matter, and a step
/// need only move the rows whose labels have changed. A sum is two words: a count of its column's units, and
/// the fractions of a unit, which floats seldom have.
class exact_sums {
 public:
  using word = unsigned long long;  // NOLINT(google-runtime-int): what atomicAdd takes.

  /// `words` has two rows for each fit, with as many entries as its `sums`. The clusters' sizes come last,
  /// so that they do not push the others across sectors.
  exact_sums(const matrix_ref<word>& words, index_t rows)
      : words_(words), digits_(62 - static_cast<int>(std::bit_width(static_cast<std::uint64_t>(rows)))) {}

  /// Moves a row between clusters, either of which may be `no_cluster`. Returns whether this thread's values
  /// were held exactly.
  template <class T>
  __device__ bool move_row(const lockstep_fit<T>& fit, index_t row, int from, int to,
                           const warp_team& team) const {
    const auto move = [&](int part, index_t col, double amount) {
      const auto bits = static_cast<word>(__double2ll_rn(amount));
      if (from != no_cluster) atomicAdd(&word_at(fit, part, from, col), -bits);
      if (to != no_cluster) atomicAdd(&word_at(fit, part, to, col), bits);
    };
    if (team.rank() == 0) move(0, fit.table.cols(), 1);
    struct scaled_value {
      T value;
      int exponent;
    };
    bool is_exact = true;
    const auto move_value = [&](int col, const scaled_value& own) {
      const double value = fit.table.above_base(own.value, col);
      const double units = value * power_of_two(own.exponent);
      const double fractions = (units - rint(units)) * power_of_two(digits_);
      move(0, col, units);
      if (fractions != 0) move(1, col, fractions);
      is_exact = is_exact && fractions == rint(fractions) && (units != 0 || value == 0);
    };
    const auto fetch = [&](int col) { return scaled_value{fit.table.values(row, col), exponent(fit, col)}; };
    for_own_columns(team, fit.table.cols(), fetch, move_value);
    return is_exact;
  }

  /// Rounds one of a fit's sums to double.
  template <class T>
  __device__ void operator()(const lockstep_fit<T>& fit, index_t entry) const {
    if (entry >= words_.cols) return;
    const int cluster = static_cast<int>(entry) / static_cast<int>(fit.sums.cols);
    const index_t col = entry - cluster * fit.sums.cols;
    const auto part = [&](int which) {
      return static_cast<double>(static_cast<std::int64_t>(word_at(fit, which, cluster, col)));
    };
    const double unit = col < fit.table.cols() ? power_of_two(-exponent(fit, col)) : 1;
    fit.sums.data[entry] = (part(0) + part(1) * power_of_two(-digits_)) * unit;
  }

 private:
  template <class T>
  [[nodiscard]] __device__ word& word_at(const lockstep_fit<T>& fit, int part, int cluster,
                                         index_t col) const {
    const index_t cols = fit.table.cols();
    return words_(2 * fit.number + part, col < cols ? cluster * cols + col : fit.sums.rows * cols + cluster);
  }

  /// Times 2 to this power, a column's summands are below 2^digits.
  template <class T>
  [[nodiscard]] __device__ int exponent(const lockstep_fit<T>& fit, index_t col) const {
    return min(digits_ + 1022 - (__double2hiint(fit.magnitudes()[col]) >> 20), 1000);
  }

  [[nodiscard]] __device__ static double power_of_two(int exponent) {
    return __hiloint2double((1023 + exponent) << 20, 0);
  }

  matrix_ref<word> words_;
  int digits_;  ///< That each row may take of a word.
};

}  // namespace paraxis::detail::cuda
