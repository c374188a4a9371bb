#pragma once

#include <cstdint>
#include <limits>

#include "paraxis/backend/cuda/launch.cuh"
#include "paraxis/core/random.hpp"
#include "paraxis/primitives/blas/digits/kernels.hpp"

// Turns a table of floats into digits, a slab at a time.
namespace paraxis::detail::cuda {

/// The digits of 64 rows of a panel of columns, as the tensor cores load them. A run is 16 rows of a column.
struct digit_slab {
  static constexpr int width = 128;
  static constexpr int runs = 4;
  static constexpr int run_rows = 16;
  static constexpr int rows = runs * run_rows;
  /// 32-bit sums of products cannot overflow within this many slabs.
  static constexpr int most_summed = 1024;

  uint4 digits[runs][2][width];  ///< The high ones, then the low.
};

/// The scale of a column's digits. `reach` is the largest magnitude that they can stand for.
struct digit_scale {
  float reach;

  [[nodiscard]] constexpr float per_unit() const { return most_quanta / (reach > 1e-30F ? reach : 1e-30F); }
  [[nodiscard]] constexpr double quantum() const { return 1 / static_cast<double>(per_unit()); }
};

/// Raises a reach that other threads raise too. Floats that are not negative are ordered as their bits are.
__device__ inline void widen(digit_scale& scale, float reach) {
  atomicMax(reinterpret_cast<unsigned*>(&scale.reach), __float_as_uint(reach));
}

/// One thread's run in each slab of a panel. It takes every fourth row, so that loads coalesce in either
/// storage order. A block has a thread for each run of a full panel.
class run_reader {
 public:
  static constexpr int threads = digit_slab::runs * digit_slab::width;

  __device__ run_reader(const mapped_table<float>& z, index_t panel) : z_(z) {
    const index_t first_col = panel * digit_slab::width;
    const auto width = static_cast<int>(min(index_t{digit_slab::width}, z.cols() - first_col));
    const int thread = threadIdx.x;
    place_ = z.values.is_row_major() ? thread % width : thread / digit_slab::runs;
    run_ = z.values.is_row_major() ? thread / width : thread % digit_slab::runs;
    has_run_ = thread < digit_slab::runs * width;
    col_ = first_col + (has_run_ ? place_ : 0);
    const column_map map = z.columns != nullptr ? z.columns[col_] : column_map{};
    prescale_ = static_cast<float>(map.prescale);
    origin_ = static_cast<float>(map.origin);
  }

  /// If not, the thread must neither read nor write.
  [[nodiscard]] __device__ bool has_run() const { return has_run_; }
  [[nodiscard]] __device__ int run() const { return run_; }
  [[nodiscard]] __device__ index_t col() const { return col_; }
  [[nodiscard]] __device__ column_total total() const { return {sum_, squares_, minimum_, maximum_}; }

  /// Starts the random roundings. `first_row` is in the whole table.
  __device__ void seed(index_t first_row) {
    random_ = static_cast<std::uint32_t>(substream(col_, first_row + run_));
  }

  /// Between them, a block's threads bring a slab into the L2 cache.
  __device__ void prefetch_slab(index_t slab) const {
    const index_t row = slab * digit_slab::rows + run_ * digit_slab::run_rows + place_ % digit_slab::run_rows;
    if (row < z_.rows()) prefetch(&z_.values.wide()(row, col_));
  }

  /// Loads and maps a slab's run, and adds it to the total. Returns a bound on its magnitudes, which one of
  /// the runs so far attains.
  __device__ float read(index_t slab) {
    const index_t first = slab * digit_slab::rows + run_;
    const float* from = &z_.values.wide()(first, col_);
    const index_t step = digit_slab::runs * z_.values.row_stride;
    if (z_.row_factors == nullptr && (slab + 1) * digit_slab::rows <= z_.rows()) {
#pragma unroll
      for (int i = 0; i < digit_slab::run_rows; ++i, from += step) values_[i] = __ldg(from);
#pragma unroll
      for (float& value : values_) value = mapped(value, 1);
      return fmaxf(-shifted(minimum_), shifted(maximum_));
    }
    const auto left = static_cast<int>(min(z_.rows() - first, index_t{digit_slab::rows}));
#pragma unroll
    for (int i = 0; i < digit_slab::run_rows; ++i, from += step)
      values_[i] = i * digit_slab::runs < left ? __ldg(from) : 0;
    float reach = 0;
#pragma unroll
    for (int i = 0; i < digit_slab::run_rows; ++i) {
      const int row = i * digit_slab::runs;
      const double factor = row >= left ? 0 : z_.row_factors != nullptr ? z_.row_factors[first + row] : 1;
      values_[i] = factor != 0 ? mapped(values_[i], factor) : 0;
      reach = fmaxf(reach, fabsf(values_[i]));
    }
    return reach;
  }

  /// Writes the digits of the run that was read last.
  __device__ void store(float per_unit, digit_slab& to) {
    std::uint32_t high[4];
    std::uint32_t low[4];
#pragma unroll
    for (int word = 0; word < 4; ++word) {
      std::uint32_t four[4];
#pragma unroll
      for (int i = 0; i < 4; ++i) four[i] = rounded(values_[4 * word + i], per_unit);
      const std::uint32_t first = __byte_perm(four[0], four[1], 0x5140);
      const std::uint32_t second = __byte_perm(four[2], four[3], 0x5140);
      high[word] = __byte_perm(first, second, 0x7632);
      low[word] = __byte_perm(first, second, 0x5410) ^ 0x80808080U;
    }
    to.digits[run_][0][place_] = {high[0], high[1], high[2], high[3]};
    to.digits[run_][1][place_] = {low[0], low[1], low[2], low[3]};
  }

 private:
  [[nodiscard]] __device__ float shifted(float value) const {
    return fmaf(value, prescale_, -origin_);
  }

  __device__ float mapped(float value, double factor) {
    minimum_ = fminf(minimum_, value);
    maximum_ = fmaxf(maximum_, value);
    const float entry = shifted(value) * static_cast<float>(factor);
    const double exact = entry;
    sum_ += exact * factor;
    squares_ += exact * exact;
    return entry;
  }

  /// In its last 16 bits, 128 + floor(value * per_unit + u), for u uniform on [0, 1). The 128 makes the first
  /// byte the nearest multiple of 256, so that the second is a signed remainder.
  __device__ std::uint32_t rounded(float value, float per_unit) {
    constexpr float whole_numbers = 0x1.8p23F;  // Floats near this are 1 apart.
    random_ = random_ * 747796405U + 2891336453U;
    const float one_plus_u = __uint_as_float(__funnelshift_r(random_, 0x7f, 9));
    return __float_as_uint(__fadd_rd(__fmaf_rd(value, per_unit, one_plus_u), whole_numbers + 127));
  }

  const mapped_table<float>& z_;
  index_t col_;
  int place_;  // In the panel.
  int run_;
  bool has_run_;
  float prescale_;
  float origin_;
  std::uint32_t random_ = 0;
  float values_[digit_slab::run_rows];
  double sum_ = 0;
  double squares_ = 0;
  float minimum_ = std::numeric_limits<float>::max();
  float maximum_ = std::numeric_limits<float>::lowest();
};

}  // namespace paraxis::detail::cuda
