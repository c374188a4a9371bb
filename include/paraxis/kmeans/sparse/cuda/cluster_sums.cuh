#pragma once

#include <cmath>
#include <cstdint>

#include "paraxis/kmeans/cuda/exact_sums.cuh"
#include "paraxis/kmeans/sparse/kernels.hpp"

namespace paraxis::detail::cuda {

/// A sum in fixed point, so that the order of the atomics does not matter. Its unit suits its own largest
/// term, which a pass before finds: so it holds more digits than a double, whatever other clusters hold.
struct fixed_sum {
  static constexpr int not_finite = 0x7ff;

  exact_sums::word units;
  exact_sums::word fractions;
  int exponent;  ///< Of the largest term, with a double's bias.

  __device__ void make_room(double term) {
    const int own = __double2hiint(term) >> 20 & not_finite;
    if (own > __ldcg(&exponent)) atomicMax(&exponent, own);
  }

  __device__ void add(double term, int digits) {
    const double whole = scalbn(term, digits + 1022 - exponent);
    const double rest = scalbn(whole - rint(whole), digits);
    atomicAdd(&units, static_cast<exact_sums::word>(__double2ll_rn(whole)));
    if (rest != 0) atomicAdd(&fractions, static_cast<exact_sums::word>(__double2ll_rn(rest)));
  }

  [[nodiscard]] __device__ double rounded(int digits) const {
    if (exponent == not_finite) return nan("");
    const double rest = scalbn(static_cast<double>(static_cast<std::int64_t>(fractions)), -digits);
    return scalbn(static_cast<double>(static_cast<std::int64_t>(units)) + rest, exponent - 1022 - digits);
  }
};

/// Calls `use(sum, term)` on every term, with a warp for each row.
template <class T, class Use>
void for_terms(const session& gpu, const cluster_table<T>& table, const int* labels, fixed_sum* sums,
               Use use) {
  for_each(gpu, table.rows() * warp_size, [=] __device__(index_t thread) {
    const index_t row = thread / warp_size;
    const double weight = table.weight(row);
    if (labels[row] == no_cluster || weight == 0) return;
    fixed_sum* own = sums + labels[row] * (table.cols() + 1);
    table.for_stored(row, warp_team(),
                     [&](index_t col, T value) { use(own[col], weight * table.above_base(value, col)); });
    if (lane_index() == 0) use(own[table.cols()], weight);
  });
}

struct make_room_for_term {
  __device__ void operator()(fixed_sum& sum, double term) const { sum.make_room(term); }
};

struct add_term {
  int digits;

  __device__ void operator()(fixed_sum& sum, double term) const { sum.add(term, digits); }
};

template <class T>
void sum_sparse_clusters(const executor& k, const cluster_table<T>& table, const int* labels,
                         const matrix_ref<double>& sums) {
  const session& gpu = k.gpu();
  const int digits = exact_sums::digits_for(table.rows());
  const buffer<fixed_sum> fixed = k.allocate<fixed_sum>(sums.rows, sums.cols);
  fill_bytes(gpu, fixed, 0);
  for_terms(gpu, table, labels, fixed.data(), make_room_for_term{});
  for_terms(gpu, table, labels, fixed.data(), add_term{digits});
  const fixed_sum* found = fixed.data();
  for_each(gpu, sums.rows * sums.cols,
           [=] __device__(index_t i) { sums.data[i] = found[i].rounded(digits); });
}

}  // namespace paraxis::detail::cuda
