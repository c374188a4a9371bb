#pragma once

#include <concepts>
#include <vector>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/data/mapped_table.hpp"

// Gram matrices from integer products. Each value is rounded to a 16-bit multiple of its column's quantum,
// which is cut into two signed bytes, or digits. It is rounded up or down at random, with the odds that leave
// no bias, so the errors are independent whatever the table holds. The sums are exact.
namespace paraxis::detail {

/// A column's largest magnitude is at most this many quanta.
inline constexpr float most_quanta = 32600;

struct digit_totals {
  std::vector<column_total> columns;
  std::vector<double> quanta;  ///< The coarsest that each column was rounded to.
};

namespace cuda {

/// Whether digits are much quicker than other products, for a table of this width in this memory.
bool digits_pay(const executor& k, const widening_ref<float>& x);

/// Like `syrk_with_totals`. The totals and the diagonal of `out` come from the values before rounding.
digit_totals digit_syrk(const executor& k, const mapped_table<float>& z, const matrix_ref<double>& out,
                        const stage& stage);

}  // namespace cuda

#ifdef __x86_64__
namespace cpu {

bool digits_pay(const executor& cpu, const widening_ref<float>& x);

/// Needs the level `vnni` or above.
digit_totals digit_syrk(const executor& cpu, const mapped_table<float>& z, const matrix_ref<double>& out,
                        const stage& stage);

}  // namespace cpu
#endif

template <class K, class T>
concept digit_kernels = std::same_as<T, float> &&
    requires(const K& k, mapped_table<float> z, matrix_ref<double> out, stage pass) {
  digits_pay(k, z.values);
  digit_syrk(k, z, out, pass);
};

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/primitives/blas/cpu/digit_syrk.hpp"
#endif
