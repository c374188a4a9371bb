#pragma once

#include <algorithm>
#include <concepts>
#include <functional>
#include <vector>

#include "paraxis/backend/cpu/copy.hpp"
#include "paraxis/backend/cpu/divide_and_conquer.hpp"
#include "paraxis/backend/cpu/implicit_qr.hpp"
#include "paraxis/backend/cpu/lapack.hpp"
#include "paraxis/backend/cpu/runtime.hpp"
#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/core/buffer.hpp"

// Diagonalises tridiagonal and bidiagonal matrices.
namespace paraxis::detail::cpu {

/// The product of many rotations. They are saved up, and then run over slabs of rows that fit a cache.
template <class R>
class rotation_product {
 public:
  rotation_product(const runtime& runtime, index_t size)
      : runtime_(runtime),
        slabs_{size, slab_rows},
        values_(host_buffer<R>(slabs_.count() * size, slab_rows)) {
    std::fill_n(values_.data(), values_.rows() * slab_rows, R{0});
    for (index_t i = 0; i < size; ++i) column(i / slab_rows, i)[i % slab_rows] = 1;
  }

  void operator()(index_t first, index_t second, rotation<R> turn) {
    if (slabs_.total == 0) return;
    waiting_.push_back({first, second, turn});
    if (waiting_.size() == most_waiting) apply_waiting();
  }

  void write(const matrix_ref<R>& out) {
    apply_waiting();
    for (index_t slab = 0; slab < slabs_.count(); ++slab) {
      copy(runtime_, matrix_ref<const R>{column(slab, 0), slabs_.size(slab), out.cols, 1, slab_rows},
           out.middle_rows(slabs_.first(slab), slabs_.size(slab)));
    }
  }

 private:
  static constexpr index_t slab_rows = 64;
  static constexpr std::size_t most_waiting = 1U << 14U;

  struct placed_rotation {
    index_t first;
    index_t second;
    rotation<R> turn;
  };

  [[nodiscard]] R* column(index_t slab, index_t col) const {
    return values_.data() + (slab * slabs_.total + col) * slab_rows;
  }

  void apply_waiting() {
    [[maybe_unused]] const vector_kernels vectors = vector_kernels_for(runtime_.simd);
    runtime_.for_each(slabs_.count(), {}, [&](index_t slab, int /*worker*/) {
      const index_t rows = round_up(slabs_.size(slab), vector_kernels::padding);
      for (const auto& [first, second, turn] : waiting_) {
        R* x = column(slab, first);
        R* y = column(slab, second);
        if constexpr (std::same_as<R, double>) {
          vectors.rotate(turn.cosine, turn.sine, x, y, rows);
        } else {
          for (index_t row = 0; row < rows; ++row) turn.apply(x[row], y[row]);
        }
      }
    });
    waiting_.clear();
  }

  const runtime& runtime_;
  partition slabs_;
  buffer<R> values_;
  std::vector<placed_rotation> waiting_;
};

template <class R>
void solve_tridiagonal(const runtime& runtime, std::vector<R>& diagonal, const std::vector<R>& beside,
                       const matrix_ref<R>& z) {
  if (!z.empty()) return divide_and_conquer(runtime, diagonal, beside, z);
  const auto forget = [](index_t /*first*/, index_t /*second*/, rotation<R> /*turn*/) {};
  tridiagonal_qr(diagonal, beside, forget, rounding_of_rows(diagonal, beside));
}

template <class R>
void solve_bidiagonal(const runtime& runtime, std::vector<R>& diagonal, const std::vector<R>& above,
                      const matrix_ref<R>& u, const matrix_ref<R>& v) {
  if constexpr (std::same_as<R, double>) {
    if (runtime.lapack != nullptr && u.rows >= 100 && lapack_bidiagonal(runtime, diagonal, above, u, v))
      return;
  }
  rotation_product<R> left(runtime, u.rows);
  rotation_product<R> right(runtime, v.rows);
  bidiagonal_qr(diagonal, above, std::ref(left), std::ref(right)).run();
  left.write(u);
  right.write(v);
  for (index_t col = 0; col < std::ssize(diagonal); ++col) {
    for (index_t row = 0; diagonal[col] < 0 && row < u.rows; ++row) u(row, col) = -u(row, col);
    diagonal[col] = std::abs(diagonal[col]);
  }
}

}  // namespace paraxis::detail::cpu
