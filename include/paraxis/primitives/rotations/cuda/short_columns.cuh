#pragma once

#include <bit>

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/primitives/rotations/kernels.hpp"

// Reflectors on columns so short that the products of the WY form would be too small to pay.
namespace paraxis::detail::cuda {

/// A few lanes keep a column in their registers.
template <class S>
struct reflect_short_columns {
  static constexpr index_t per_thread = sizeof(S) == 4 ? 16 : 8;

  reflector_sequence<S> q;
  matrix_stack<S> target;

  [[nodiscard]] index_t length() const { return target.rows(); }

  __device__ void operator()(index_t item, const warp_team& team) const {
    const index_t matrix = item / target.cols();
    const auto rows = static_cast<int>(target.rows());
    const auto rank = static_cast<int>(team.rank());
    const auto width = static_cast<int>(team.size());
    S* const column = &target[matrix](0, item - matrix * target.cols());
    S x[per_thread];
#pragma unroll
    for (int i = 0; i < per_thread; ++i) x[i] = rank + i * width < rows ? column[rank + i * width] : S{};

    const matrix_ref<S> vectors = q.vectors[matrix];
    const auto step = static_cast<int>(width * vectors.row_stride);
    for (auto j = static_cast<int>(vectors.cols) - 1; j >= 0; --j) {
      const S* entries = &vectors(rank, j);
      const S tau = q.taus[matrix * vectors.cols + j];
      S v[per_thread];
      S along{};
#pragma unroll
      for (int i = 0; i < per_thread; ++i) {
        const int row = rank + i * width;
        v[i] = row > j && row < rows ? entries[i * step] : static_cast<S>(row == j ? 1 : 0);
        along += conjugate(v[i]) * x[i];
      }
      along = tau * team_sum(team, along);
#pragma unroll
      for (int i = 0; i < per_thread; ++i) x[i] -= v[i] * along;
    }
#pragma unroll
    for (int i = 0; i < per_thread; ++i) {
      if (rank + i * width < rows) column[rank + i * width] = x[i];
    }
  }
};

template <class S>
bool reflect_in_registers(const executor& k, const reflector_sequence<S>& q, const matrix_stack<S>& target) {
  if (target.rows() > 96 || target.first.row_stride != 1) return false;
  k.for_items(target.count * target.cols(), reflect_short_columns<S>{q, target});
  return true;
}

}  // namespace paraxis::detail::cuda
