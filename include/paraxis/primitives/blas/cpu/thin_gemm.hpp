#pragma once

#include <algorithm>
#include <concepts>
#include <vector>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cpu/segments.hpp"
#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/data/mapped_table.hpp"
#include "paraxis/primitives/blas/operand.hpp"

// A table times a few vectors. Packing the table would take as long as multiplying it, so it is centred in
// registers, and its scales go to the vectors or to the result.
namespace paraxis::detail::cpu {

inline constexpr index_t thin_lines = 16;  ///< How many of a table's lines are prefetched.
inline constexpr index_t thin_lanes = 8;   ///< The most in a vector, and the most columns of x in a tile.

/// How much of one side of a table a vector covers.
constexpr index_t thin_step(bool is_contiguous, int lanes) {
  return is_contiguous ? lanes : 1;
}

template <class T>
struct thin_block {
  matrix_ref<const T> z;
  matrix_ref<const double> centres;  ///< One for each entry of z. A vector can be loaded wherever z's can.
  index_t rests = 0;                 ///< From a centre to its second term.
  matrix_ref<const double> x;        ///< Column-major, like `sums`.
  matrix_ref<double> sums;

  [[nodiscard]] thin_block part(index_t row, index_t col, index_t rows, index_t cols) const {
    return {z.block(row, col, rows, cols), centres.block(row, col, rows, cols), rests,
            x.middle_rows(col, cols), sums.middle_rows(row, rows)};
  }

  [[nodiscard]] thin_block without_vectors(index_t count) const {
    return {z, centres, rests, x.corner(0, count), sums.corner(0, count)};
  }
};

}  // namespace paraxis::detail::cpu

#define PARAXIS_SIMD_SOURCE "paraxis/primitives/blas/cpu/thin_gemm.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

namespace paraxis::detail::cpu {

template <class T>
class thin_product {
 public:
  /// Not for rows that are to be skipped, nor for doubles that would overflow without their prescale.
  static bool suits(const mapped_table<T>& table, index_t width) {
    const mapped_table<T> z = upright(table);
    const auto is_moderate = [](const column_map& map) {
      return map.prescale > 1e-60 && map.prescale < 1e60;
    };
    return width <= 32 && std::min(z.rows(), z.cols()) >= 24 && !z.values.is_narrow() &&
           (z.values.row_stride == 1 || z.values.col_stride == 1) &&
           (z.columns == nullptr || std::all_of(z.columns, z.columns + z.cols(), is_moderate)) &&
           (z.row_factors == nullptr || std::count(z.row_factors, z.row_factors + z.rows(), 0.0) == 0);
  }

  thin_product(const executor& cpu, const mapped_table<T>& z) : cpu_(cpu), z_(z) {
    const bool is_row_major = z.values.col_stride == 1;
    const index_t cols = upright(z).cols();
    // Along a line of the table, a centre is repeated for each lane.
    const index_t copies = z.columns == nullptr ? 0 : is_row_major == z.is_transposed ? thin_lanes : 1;
    centres_.resize(2 * std::max(copies * cols, thin_lanes));
    centre_stride_ = copies;
    for (index_t col = 0; copies > 0 && col < cols; ++col) {
      const column_map& map = z.columns[col];
      const double origin = map.origin / map.prescale;
      const double rest = map.factor != 0 ? map.offset / map.factor / map.prescale : 0;
      // A double holds all that matters of a float column's centre.
      std::fill_n(&centres_[col * copies], copies, std::same_as<T, float> ? origin + rest : origin);
      std::fill_n(&centres_[col * copies + rests()], copies, rest);
    }
    bands_ = partition::into(z.rows(), ceil_div(z.rows(), is_row_major ? 96 : 1008), 24);
    step_ = is_row_major ? 512 : thin_lines;
  }

  void compute(const matrix_ref<const double>& x, const matrix_ref<double>& out, const epilogue& how) const {
    const index_t width = round_up(x.cols, thin_lanes);
    const buffer<double> scaled = host_buffer<double>(padded(x.rows), width, column_major);
    cpu_.for_entries(x.rows, width, [&, to = scaled.ref()](index_t row, index_t col) {
      to(row, col) = col < x.cols ? x(row, col) * scale(z_.is_transposed, row) : 0;
    });

    const partition segments = segment_rows(z_.cols(), bytes_of<T>(1, z_.rows()),
                                            bytes_of<double>(z_.rows(), width), bands_.count(), step_);
    const buffer<double> sums =
        host_buffer<double>(padded(z_.rows()), width * segments.count(), column_major);
    const index_t along_rows = z_.is_transposed ? centre_stride_ : 0;
    const matrix_ref<const double> centres{centres_.data(), z_.rows(), z_.cols(), along_rows,
                                           centre_stride_ - along_rows};
    cpu_.for_each(bands_.count() * segments.count(), {}, [&](index_t task, int /*worker*/) {
      const index_t band = task % bands_.count();
      const index_t segment = task / bands_.count();
      const thin_block<T> all{z_.values.wide(), centres, rests(), scaled.cref(),
                              sums.ref().middle_cols(segment * width, width)};
      multiply(
          all.part(bands_.first(band), segments.first(segment), bands_.size(band), segments.size(segment)));
    });

    cpu_.for_entries(out.rows, out.cols, [&, parts = sums.cref()](index_t row, index_t col) {
      double sum = 0;
      for (index_t at = col; at < parts.cols; at += width) sum += parts(row, at);
      how.store(out(row, col), sum * scale(!z_.is_transposed, row));
    });
  }

 private:
  static mapped_table<T> upright(const mapped_table<T>& z) { return z.is_transposed ? z.transposed() : z; }

  /// Columns of this length start on cache lines, in different cache sets.
  static index_t padded(index_t rows) { return round_up(rows, 2 * thin_lanes) + thin_lanes; }

  [[nodiscard]] index_t rests() const { return std::ssize(centres_) / 2; }

  /// Of a row or a column of the upright table.
  [[nodiscard]] double scale(bool of_row, index_t i) const {
    if (of_row) return z_.row_factors != nullptr ? z_.row_factors[i] : 1;
    return z_.columns != nullptr ? z_.columns[i].prescale * z_.columns[i].factor : 1;
  }

  void multiply(const thin_block<T>& block) const {
    for (index_t col = 0; col < block.sums.cols; ++col)
      std::fill_n(&block.sums(0, col), block.sums.rows, 0.0);
    const partition steps{block.z.cols, step_};
    for (index_t step = 0; step < steps.count(); ++step) {
      const thin_block<T> part = block.part(0, steps.first(step), block.z.rows, steps.size(step));
      with_simd(cpu_.simd, [&](auto isa) {
        if constexpr (std::same_as<T, float>) {
          add_thin_product<1>(isa, part);
        } else {
          z_.columns != nullptr ? add_thin_product<2>(isa, part) : add_thin_product<0>(isa, part);
        }
      });
    }
  }

  const executor& cpu_;
  mapped_table<T> z_;
  std::vector<double> centres_;  // The first terms, and then the second.
  index_t centre_stride_ = 0;
  partition bands_{};
  index_t step_ = 0;  // The columns of a band that one tile sums: its share of x stays in the L1 cache.
};

}  // namespace paraxis::detail::cpu
