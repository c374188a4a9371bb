#pragma once

#include <algorithm>

#include "paraxis/primitives/blas/cpu/strip_product.hpp"
#include "paraxis/primitives/rotations/householder_tasks.hpp"
#include "paraxis/primitives/rotations/kernels.hpp"

// Reflectors on a strip of columns that stays in a core's cache. Threads then share nothing but the
// reflectors, and meet only at the end.
namespace paraxis::detail::cpu {

/// Panels of `strip_cols` reflectors, each I - V T V'. A panel is stored as -T above V, by rows.
template <class R>
class reflector_panels {
 public:
  reflector_panels(const executor& cpu, const matrix_ref<R>& vectors, const R* taus)
      : simd_(cpu.simd),
        rows_(vectors.rows),
        panels_{vectors.cols, width},
        all_(host_buffer<R>(start(panels_.count()), width)) {
    cpu.for_each(panels_.count(), {}, [&](index_t i, int /*worker*/) {
      const index_t first = panels_.first(i);
      pack(i, vectors.corner(first, first).middle_cols(0, panels_.size(i)), taus + first);
    });
  }

  void apply(const matrix_ref<R>& strip) const {
    for (index_t i = panels_.count() - 1; i >= 0; --i) {
      const matrix_ref<R> rows = strip.corner(panels_.first(i), 0);
      square along;
      square weights;
      add_products(v(i), rows, along.ref());
      add_strip_product<R>(simd_, t(i), along.ref(), weights.ref());
      add_strip_product<R>(simd_, v(i), weights.ref(), rows);
    }
  }

 private:
  static constexpr index_t width = strip_cols;

  struct square {
    alignas(64) R entries[width * width] = {};

    matrix_ref<R> ref() { return packed_ref(entries, width, width); }
  };

  [[nodiscard]] index_t start(index_t i) const { return i * (rows_ + width) - width * i * (i - 1) / 2; }
  [[nodiscard]] matrix_ref<R> t(index_t i) const { return all_.ref().middle_rows(start(i), width); }
  [[nodiscard]] matrix_ref<R> v(index_t i) const {
    return all_.ref().middle_rows(start(i) + width, rows_ - i * width);
  }

  /// out += a' b, a few rows at a time so that they stay in the L1 cache.
  void add_products(const matrix_ref<R>& a, const matrix_ref<R>& b, const matrix_ref<R>& out) const {
    const partition pieces{a.rows, 64};
    const auto piece = [&](const matrix_ref<R>& x, index_t i) {
      return x.middle_rows(pieces.first(i), pieces.size(i));
    };
    for (index_t i = 0; i < pieces.count(); ++i)
      add_strip_product<R>(simd_, piece(a, i).transposed(), piece(b, i), out,
                           piece(a, std::min(i + 1, pieces.count() - 1)));
  }

  void pack(index_t i, const matrix_ref<R>& vectors, const R* taus) const {
    const matrix_ref<R> out = v(i);
    for (index_t row = 0; row < out.rows; ++row) {
      for (index_t col = 0; col < width; ++col)
        out(row, col) = row > col && col < vectors.cols ? vectors(row, col) : static_cast<R>(row == col);
    }
    square products;
    add_products(out, out, products.ref());
    std::fill_n(t(i).data, width * width, R{0});
    const form_wy_factor<R> form_t{products.ref(), taus, 0, t(i), vectors.cols};
    for (index_t row = 0; row < vectors.cols; ++row) form_t(row, serial_team{});
    std::transform(t(i).data, out.data, t(i).data, [](R entry) { return -entry; });
  }

  simd_level simd_;
  index_t rows_;
  partition panels_;
  buffer<R> all_;
};

template <class S>
bool reflect_directly([[maybe_unused]] const executor& cpu, [[maybe_unused]] const reflector_sequence<S>& q,
                      [[maybe_unused]] const matrix_stack<S>& target) {
  if constexpr (real_scalar<S>) {
    const bool fits_cache = bytes_of<S>(target.rows(), strip_cols) <= 2 << 20;
    if (target.count > 1 || !fits_cache || std::min(q.vectors.cols(), target.cols()) < strip_cols / 2)
      return false;
    const reflector_panels<S> panels(cpu, q.vectors.first, q.taus);
    for_each_strip<S>(cpu, target.first, strip_cols, target.rows(),
                      [&](const matrix_ref<S>& strip) { panels.apply(strip); });
    return true;
  } else {
    return false;
  }
}

}  // namespace paraxis::detail::cpu
