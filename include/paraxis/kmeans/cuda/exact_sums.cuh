#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/kmeans/cluster_table.hpp"

namespace paraxis::detail::cuda {

/// Clusters' sums in fixed point. They are exact, so the order of the atomics does not matter, and a step
/// need only move the rows whose labels have changed. A sum is two words: a count of its column's units, and
/// the fractions of a unit, which floats seldom have.
struct exact_sums {
  using word = unsigned long long;  // NOLINT(google-runtime-int): what atomicAdd takes.

  /// Each has an entry for every sum. The clusters' sizes come last, so that they do not push the others
  /// across sectors.
  word* units;
  word* fractions;
  const double* magnitudes;  ///< Of each column's summands.
  index_t clusters;
  index_t cols;
  int digits;  ///< That each row may take of a word.

  static int digits_for(index_t rows) {
    return 62 - static_cast<int>(std::bit_width(static_cast<std::uint64_t>(rows)));
  }

  /// Moves a row between clusters, either of which may be `no_cluster`. Returns whether this thread's values
  /// were held exactly.
  template <class T>
  __device__ bool move_row(const cluster_table<T>& table, index_t row, int from, int to,
                           const warp_team& team) const {
    const auto move = [&](word* words, index_t col, double amount) {
      const auto bits = static_cast<word>(__double2ll_rn(amount));
      if (from != no_cluster) atomicAdd(words + place_of(from, col), -bits);
      if (to != no_cluster) atomicAdd(words + place_of(to, col), bits);
    };
    if (team.rank() == 0) move(units, cols, 1);
    struct scaled_value {
      T value;
      int exponent;
    };
    bool is_exact = true;
    const auto move_value = [&](int col, const scaled_value& own) {
      const double value = table.above_base(own.value, col);
      const double whole = value * power_of_two(own.exponent);
      const double rest = (whole - rint(whole)) * power_of_two(digits);
      move(units, col, whole);
      if (rest != 0) move(fractions, col, rest);
      is_exact &= rest == rint(rest) && (whole != 0 || value == 0) && fabs(whole) <= power_of_two(digits);
    };
    for_own_columns(
        team, cols,
        [&](int col) {
          return scaled_value{table.values(row, col), exponent(col)};
        },
        move_value);
    return is_exact;
  }

  /// A sum, rounded to double. The column after the last has the sizes.
  [[nodiscard]] __device__ double operator()(index_t cluster, index_t col) const {
    const auto part = [&](const word* words) {
      return static_cast<double>(static_cast<std::int64_t>(words[place_of(cluster, col)]));
    };
    return (part(units) + part(fractions) * power_of_two(-digits)) *
           (col < cols ? power_of_two(-exponent(col)) : 1);
  }

 private:
  [[nodiscard]] __device__ index_t place_of(index_t cluster, index_t col) const {
    return col < cols ? cluster * cols + col : clusters * cols + cluster;
  }

  /// Times 2 to this power, a column's summands are below 2^digits.
  [[nodiscard]] __device__ int exponent(index_t col) const {
    return min(digits + 1022 - (__double2hiint(__ldg(magnitudes + col)) >> 20), 1000);
  }

  [[nodiscard]] __device__ static double power_of_two(int exponent) {
    return __hiloint2double((1023 + exponent) << 20, 0);
  }
};

}  // namespace paraxis::detail::cuda
