#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/primitives/sparse/cpu/line_segments.hpp"
#include "paraxis/primitives/sparse/operands.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/primitives/sparse/cpu/products.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

// Products of sparse matrices with strips, and sums of their columns.
namespace paraxis::detail::cpu {

inline constexpr index_t least_segment_entries = 1 << 15;
/// Clearing and merging a segment's sums should cost little beside scattering into them.
inline constexpr index_t segment_entries_per_column = 24;

/// Calls `use(isa, width, indices)`, where the types say all that inner loops are compiled for.
template <class Use>
void with_loop_types(const executor& cpu, index_t width, const index_array& indices, const Use& use) {
  with_simd(cpu.simd, [&](auto isa) {
    indices.visit([&](const auto* typed) {
      if (width == narrow_strip) return use(isa, std::integral_constant<int, narrow_strip>{}, typed);
      use(isa, std::integral_constant<int, wide_strip>{}, typed);
    });
  });
}

template <class T>
void multiply_lines(const executor& cpu, const sparse_ref<T>& x, const line_product& product,
                    const matrix_ref<double>& out, bool adds) {
  const index_t segments = std::clamp<index_t>((x.stored() + x.lines()) / least_segment_entries, 1, 1024);
  const std::vector<index_t> starts = segment_lines(x, segments);
  cpu.for_each(segments, {}, [&](index_t segment, int /*worker*/) {
    with_loop_types(cpu, product.strip.cols, x.indices, [&](auto isa, auto width, const auto* indices) {
      multiply_segment<width()>(isa, x, indices, {starts[segment], starts[segment + 1], 1}, product, out,
                                adds);
    });
  });
}

PARAXIS_INLINE bool scattering_pays(const executor& /*cpu*/, index_t cols, index_t entries) {
  const index_t wanted = std::min<index_t>(entries / (2 * least_segment_entries), 16);
  return entries >= wanted * segment_entries_per_column * cols;
}

/// Sets `total` to the sum over segments of what `scatter(rows, sums)` adds to cleared sums. The segments
/// depend on the table alone, and are added in order; only as many are held at once as there are threads.
template <class T, class Sum, class Scatter>
void sum_segments(const executor& cpu, const sparse_ref<T>& x, Sum* total, index_t size, const stage& stage,
                  const Scatter& scatter) {
  const index_t affordable =
      x.stored() / std::max(least_segment_entries, segment_entries_per_column * x.cols);
  const auto segments = static_cast<index_t>(
      std::bit_floor(static_cast<std::uint64_t>(std::clamp<index_t>(affordable, 1, 128))));
  const std::vector<index_t> starts = segment_lines(x, segments);
  const index_t stride = round_up(size, 8);
  const index_t cheaply_held = (index_t{1} << 22) / (stride * static_cast<index_t>(sizeof(Sum)));
  const partition waves{segments,
                        std::min(segments, round_up(std::max<index_t>(cheaply_held, 1), cpu.threads))};
  const buffer<Sum> sums = host_buffer<Sum>(waves.piece, stride);
  std::fill_n(total, size, Sum{});
  for (index_t wave = 0; wave < waves.count(); ++wave) {
    stage.report(wave, waves.count());
    cpu.for_each(waves.size(wave), {}, [&](index_t slot, int /*worker*/) {
      const index_t segment = waves.first(wave) + slot;
      std::fill_n(sums.data() + slot * stride, size, Sum{});
      scatter(index_range{starts[segment], starts[segment + 1], 1}, sums.data() + slot * stride);
    });
    cpu.for_rows(size, waves.size(wave), [&](index_t first, index_t count) {
      for (index_t slot = 0; slot < waves.size(wave); ++slot) {
        const Sum* const own = sums.data() + slot * stride;
        for (index_t i = first; i < first + count; ++i) total[i] += own[i];
      }
    });
  }
  stage.report(1.0);
}

template <class T>
std::vector<stored_total> scatter_totals(const executor& cpu, const sparse_ref<T>& x,
                                         const row_factors& roots, const stage& stage) {
  std::vector<stored_total> totals(x.cols);
  sum_segments(cpu, x, totals.data(), x.cols, stage, [&](index_range rows, stored_total* sums) {
    x.indices.visit([&](const auto* indices) {
      for (const index_t row : rows) {
        const double root = roots[row];
        if (root == 0) continue;
        for (index_t i = x.offsets[row], end = x.offsets[row + 1]; i < end; ++i)
          sums[indices[i]].add(x.values[i], root * root);
      }
    });
  });
  return totals;
}

template <class T>
void scatter_rows(const executor& cpu, const sparse_ref<T>& x, const line_product& product, bool is_given,
                  const matrix_ref<double>& total) {
  sum_segments(cpu, x, total.data, total.rows * total.cols, {}, [&](index_range rows, double* sums) {
    with_loop_types(cpu, total.cols, x.indices, [&](auto isa, auto width, const auto* indices) {
      scatter_segment<width()>(isa, x, indices, rows, product, is_given, sums);
    });
  });
}

template <class T>
void scatter_strip(const executor& cpu, const sparse_ref<T>& x, const row_factors& factors,
                   const matrix_ref<const double>& y, const matrix_ref<double>& sums) {
  scatter_rows(cpu, x, {y, nullptr, factors}, true, sums);
}

template <class T>
void scatter_products(const executor& cpu, const sparse_ref<T>& x, const line_product& product,
                      const matrix_ref<double>& sums) {
  scatter_rows(cpu, x, product, false, sums);
}

}  // namespace paraxis::detail::cpu
