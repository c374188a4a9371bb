#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "paraxis/core/index.hpp"

// The error bound of the int8 filter.
//
// A centred and scaled vector v is stored as bytes q and a step s, with s q = v - e. A row x is nearest the
// centroid c of least score |c|^2 / 2 - x . c, and the bytes give the dot product with the error
//
//   |x . c - (x - e_x) . (c - e_c)| = |e_x . c + (x - e_x) . e_c| <= |e_x| |c| + (|x| + |e_x|) |e_c|.
//
// For any r > 0, Cauchy and Schwarz bound that by the product of a slack for the row,
// hypot(|e_x|, r (|x| + |e_x|)), and one for the centroid, hypot(|c|, |e_c| / r). Little is lost if r is the
// usual ratio of |e| to |v|.
//
// Every rounding in float, from the centring to the index that replaces a score's last 7 bits, changes a
// score by less than `int8_rounding` times the size of its terms. So each |e| is raised by that share of |v|,
// each slack by that share of itself, and |c|^2 / 2 is lowered by it.
namespace paraxis::detail::cpu {

inline constexpr float int8_rounding = 0x1p-13F;
/// A sum of this many squares, in 16 lanes, is off by little more than 2^-14. No sum of bytes overflows.
inline constexpr index_t most_int8_cols = 16384;

/// What is known of a vector beside its bytes.
struct quantised {
  /// A vector with a larger entry is not quantised, so that no product overflows.
  static constexpr float largest = 0x1p40F;
  /// The steps of shorter vectors are as for this, so that their slack covers whatever underflows.
  static constexpr float smallest = 0x1p-30F;

  float step = 0;  ///< 0 if it could not be quantised.
  float squared_length = 0;
  float residual = 0;  ///< At least |e|.
  std::int32_t total = 0;

  [[nodiscard]] float row_slack(float ratio) const {
    return hypotenuse(residual, ratio * (std::sqrt(squared_length) + residual));
  }

  [[nodiscard]] float centroid_slack(float ratio) const {
    return hypotenuse(std::sqrt(squared_length), residual / ratio);
  }

 private:
  static float hypotenuse(double a, double b) {
    return static_cast<float>(std::sqrt(a * a + b * b) * (1 + int8_rounding));
  }
};

/// A centroid's score is at least `base - row step * step * product - row slack * slack`.
struct centroid_terms {
  static constexpr float never = 1e37F;  ///< The `base` of padding.

  float* base = nullptr;
  float* step = nullptr;
  float* slack = nullptr;
};

/// The centroids that may be nearest to one row, among those that it has met.
struct shortlist {
  static constexpr int capacity = 256;

  struct entry {
    float floor;  ///< The least that its score can be.
    int label;
  };

  float step;
  float slack;
  float squared_length;
  float ceiling;  ///< A centroid that scores above this is not the nearest, nor tied with it in double.
  float rest;     ///< The least score that a centroid which is not listed can have.
  int count;      ///< -1 once the row has been given up.
  entry entries[capacity];

  void start(const quantised& row, float ratio, float first_ceiling) {
    step = row.step;
    slack = row.row_slack(ratio);
    squared_length = row.squared_length;
    ceiling = first_ceiling;
    rest = centroid_terms::never;
    count = row.step > 0 ? 0 : -1;
  }

  void lower_ceiling(const centroid_terms& centroids, entry by) {
    const float error = slack * centroids.slack[by.label] + 2 * int8_rounding * centroids.base[by.label];
    ceiling = std::min(ceiling, by.floor + 2 * error + 0x1p-32F * squared_length);
  }

  /// Drops the entries that the ceiling has since ruled out.
  void prune() {
    int kept = 0;
    for (int i = 0; i < count; ++i) {
      const entry next = entries[i];
      entries[kept] = next;
      kept += next.floor <= ceiling ? 1 : 0;
      rest = std::min(rest, next.floor <= ceiling ? rest : next.floor);
    }
    count = std::min(count, kept);
  }

  /// Returns false, and gives the row up, if there is no room.
  bool add(entry next) {
    if (count == capacity) prune();
    if (count == capacity) {
      count = -1;
      return false;
    }
    entries[count++] = next;
    return true;
  }

  /// Bounds on a centroid's squared distance, from bounds on its score.
  [[nodiscard]] double square_above(double score) const {
    return (1.0 + int8_rounding) * squared_length + 2 * score;
  }
  [[nodiscard]] double square_below(double score) const {
    return (1.0 - int8_rounding) * squared_length + 2 * score;
  }
};

}  // namespace paraxis::detail::cpu
