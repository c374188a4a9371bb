#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <vector>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/core/matrix_stack.hpp"
#include "paraxis/primitives/blas/cpu/thin_gemm.hpp"
#include "paraxis/primitives/blas/cpu/tiled_gemm.hpp"
#include "paraxis/primitives/blas/entry_tasks.hpp"
#include "paraxis/primitives/blas/operand.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/primitives/blas/cpu/gemv.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

// gemm, gemv, hemv and herk on working matrices. A complex gemm is four real ones.
namespace paraxis::detail::cpu {

/// sums = A x, for a real A with contiguous columns or rows.
template <class R>
void gemv(const executor& cpu, const matrix_ref<const R>& a, const R* x, R* sums) {
  const bool by_columns = a.row_stride == 1 && (a.col_stride != 1 || a.rows > 1);
  // Split by the shape alone, so that the result has the same bits on any number of threads.
  const index_t least_rows = by_columns ? 256 : 8;
  const partition pieces{a.rows, round_up(ceil_div(index_t{1} << 15, a.cols), least_rows)};
  cpu.for_each(pieces.count(), {}, [&](index_t piece, int /*worker*/) {
    const matrix_ref<const R> rows = a.middle_rows(pieces.first(piece), pieces.size(piece));
    R* to = sums + pieces.first(piece);
    with_simd(cpu.simd, [&](auto isa) {
      by_columns ? gemv_n(isa, rows, x, to) : gemv_t(isa, rows.transposed(), x, to);
    });
  });
}

template <class R>
void gemv(const executor& cpu, const matrix_ref<const complex_number<R>>& a, const complex_number<R>* x,
          complex_number<R>* sums) {
  const bool by_columns = a.row_stride == 1;
  const matrix_ref<const R> parts =
      by_columns ? interleaved_parts(a) : interleaved_parts(a.transposed()).transposed();
  std::vector<R> factor(parts.cols);
  std::vector<R> halves[2];
  for (const int half : {0, 1}) {
    for (index_t i = 0; i < a.cols; ++i) {
      if (by_columns) {
        factor[i] = half == 0 ? x[i].re : x[i].im;
      } else {
        factor[2 * i] = half == 0 ? x[i].re : x[i].im;
        factor[2 * i + 1] = half == 0 ? -x[i].im : x[i].re;
      }
    }
    halves[half].resize(parts.rows);
    gemv(cpu, parts, factor.data(), halves[half].data());
  }
  const auto& [first, second] = halves;
  for (index_t i = 0; i < a.rows; ++i) {
    sums[i] = by_columns
                  ? complex_number<R>(first[2 * i] - second[2 * i + 1], first[2 * i + 1] + second[2 * i])
                  : complex_number<R>(first[i], second[i]);
  }
}

template <class S>
void gemm_by_columns(const executor& cpu, const operand<S>& a, const operand<S>& b, const matrix_ref<S>& out,
                     const epilogue& how) {
  std::vector<S> x(b.values.rows);
  std::vector<S> sums(out.rows);
  for (index_t col = 0; col < out.cols; ++col) {
    for (index_t i = 0; i < b.values.rows; ++i) x[i] = conjugate_if(a.is_conjugated, b(i, col));
    gemv(cpu, a.values, x.data(), sums.data());
    for (index_t row = 0; row < out.rows; ++row)
      how.store(out(row, col), conjugate_if(a.is_conjugated, sums[row]));
  }
}

template <class R>
void real_gemm(const executor& cpu, const matrix_ref<const R>& a, const matrix_ref<const R>& b,
               const matrix_ref<R>& out, const epilogue& how) {
  const auto by_tiles = [&](const auto& left, const auto& right, const matrix_ref<R>& to) {
    tiled_gemm<R, R, R>(cpu, unmapped(left), unmapped(right), false).accumulate_into(to, how);
  };
  if constexpr (std::same_as<R, double>) {
    if (b.cols <= 16 && thin_product<double>::suits(unmapped(a), b.cols))
      return thin_product<double>(cpu, unmapped(a)).compute(b, out, how);
  }
  out.is_row_major() ? by_tiles(a.transposed(), b, out) : by_tiles(b, a.transposed(), out.transposed());
}

template <class S>
void gemm(const executor& cpu, const operand<S>& a, const operand<S>& b, const matrix_ref<S>& out,
          const epilogue& how) {
  if (out.empty()) return;
  if (a.values.cols == 0) {
    if (!how.accumulates) cpu.for_entries(out.rows, out.cols, fill_diagonal<S>{out, 0, 0});
    return;
  }
  if (out.cols == 1 || std::same_as<S, long double>) return gemm_by_columns(cpu, a, b, out, how);
  if constexpr (real_scalar<S>) real_gemm(cpu, a.values, b.values, out, how);
  if constexpr (is_complex<S>) {
    const auto sign = [](const operand<S>& factor, int part) {
      return part == 1 && factor.is_conjugated ? -1 : 1;
    };
    for (const int i : {0, 1}) {
      for (const int j : {0, 1}) {
        const double scale = how.alpha * sign(a, i) * sign(b, j) * (i + j == 2 ? -1 : 1);
        real_gemm(cpu, one_part(a.values, i), one_part(b.values, j), one_part(out, (i + j) % 2),
                  {scale, how.accumulates || i == 1});
      }
    }
  }
}

/// The products are shared among the threads, unless they are few and large.
template <class S>
void gemm_batched(const executor& cpu, const operand<S>& a, const operand<S>& b, const matrix_ref<S>& out,
                  const epilogue& how, const gemm_strides& strides) {
  const executor alone{cpu.simd};
  const bool are_large = strides.count < cpu.threads && out.rows * out.cols > strides.count * 240 * 240;
  (are_large ? alone : cpu)
      .for_rows(strides.count, out.rows * out.cols * a.values.cols / 16, [&](index_t first, index_t count) {
        for (index_t i = first; i < first + count; ++i) {
          gemm<S>(are_large ? cpu : alone, {batch_ref<const S>{a.values, strides.a}[i], a.is_conjugated},
                  {batch_ref<const S>{b.values, strides.b}[i], b.is_conjugated},
                  batch_ref<S>{out, strides.out}[i], how);
        }
      });
}

template <class S>
void gemv_pair(const executor& cpu, const gemv_job<S>& first, const gemv_job<S>& second) {
  for (const gemv_job<S>* job : {&first, &second}) gemm(cpu, job->a, job->x, job->out, job->how);
}

/// Each block of columns has its own partial sums, which are added in a fixed order.
template <class S>
void hemv(const executor& cpu, const matrix_ref<const S>& a, const S* x, S* y) {
  const index_t size = a.rows;
  const index_t pieces = std::clamp<index_t>(size * size >> 16, 1, 32);
  const auto start = [&](index_t piece) {  // Pieces have equal areas.
    const double left = std::sqrt(static_cast<double>(pieces - piece) / static_cast<double>(pieces));
    return piece == pieces ? size : static_cast<index_t>(static_cast<double>(size) * (1 - left)) / 8 * 8;
  };
  const buffer<S> sums = host_buffer<S>(pieces, round_up(size, panels<double>::width));
  cpu.for_each(pieces, {}, [&](index_t piece, int /*worker*/) {
    const index_t first = start(piece);
    S* own = &sums.ref()(piece, first);
    std::fill_n(own, size - first, S{});
    with_simd(cpu.simd, [&](auto isa) {
      hemv_columns(isa, a.corner(first, first).middle_cols(0, start(piece + 1) - first), x + first, own);
    });
  });
  std::copy_n(sums.data(), size, y);
  for (index_t piece = 1; piece < pieces; ++piece) {
    const S* own = &sums.ref()(piece, 0);
    for (index_t row = start(piece); row < size; ++row) y[row] += own[row];
  }
}

template <class S>
void herk(const executor& cpu, const matrix_ref<const S>& columns, const matrix_ref<S>& out) {
  if constexpr (real_scalar<S>) {
    if (columns.empty()) return gemm(cpu, adjoint(columns), as_is(columns), out, assigning);
    tiled_gemm<S, S, S>(cpu, unmapped(columns), unmapped(columns), true).compute(out, nullptr, {});
  } else {
    gemm(cpu, adjoint(columns), as_is(columns), out, assigning);
    cpu.for_entries(out.rows, out.cols, make_hermitian<S>{out, false});
  }
}

}  // namespace paraxis::detail::cpu
