#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "paraxis/eigh/dense.hpp"
#include "paraxis/eigh/lanczos/block_qr.hpp"
#include "paraxis/eigh/lanczos/plan.hpp"
#include "paraxis/primitives/blas/scaled_matrix.hpp"

namespace paraxis::detail {

/// The best approximations to A's leading eigenpairs that a basis holds.
struct ritz_pairs {
  std::vector<double> values{};     ///< Descending.
  std::vector<double> residuals{};  ///< |A v - value v|.
  buffer<double> coordinates{};     ///< Resident: the vectors, in the basis.
  buffer<double> coupling{};        ///< On the host: their residual vectors, in the next block.
  double norm = 0;                  ///< An estimate of |A|.
};

/// The block Lanczos relation A Q = Q T + N B, for a symmetric A. Q and the next block N are orthonormal, and
/// orthogonal to some locked vectors. B is zero but for its last columns, the "coupling".
template <dense_kernels<double> K>
class krylov_basis {
 public:
  /// Q grows to `capacity` vectors, from a random block. With too little room for that, the one block is the
  /// whole space.
  krylov_basis(const K& k, const matrix_ref<double>& locked, index_t width, index_t capacity,
               std::uint64_t seed)
      : k_(k),
        locked_(locked.cols),
        is_whole_(3 * (capacity + width) > 2 * (locked.rows - locked.cols)),
        width_(is_whole_ ? locked.rows - locked.cols : width),
        capacity_(is_whole_ ? width_ : capacity),
        vectors_(working_matrix<double>(k, locked.rows, locked_ + capacity_ + width_)),
        projection_(small_zeros(capacity_, capacity_)) {
    const matrix_ref<double> first = vectors_.ref().middle_cols(0, locked_ + width_);
    convert(k, locked, first.middle_cols(0, locked_));
    if (is_whole_) {
      complete_basis(k, first, locked_);
    } else {
      fill_random(k, columns(0, width_).transposed(), seed);
      orthonormalize_last(k, first, width_);
    }
  }

  [[nodiscard]] index_t size() const { return size_; }
  [[nodiscard]] index_t width() const { return width_; }
  [[nodiscard]] bool has_room() const { return size_ + width_ <= capacity_; }

  /// One step: N joins Q, and what is new in A N becomes the next N.
  void extend(const block_product& product) {
    const matrix_ref<double> image = columns(size_ + width_, width_);
    product(columns(size_, width_), image);

    // In exact arithmetic, A N is orthogonal to all of Q but what N is coupled to.
    const index_t coupled = size_ - coupling_.cols();
    const matrix_ref<double> all = vectors_.ref().middle_cols(0, locked_ + size_ + 2 * width_);
    buffer<double> products =
        inner_products(k_, is_whole_ ? columns(0, width_) : all.corner(0, locked_ > 0 ? 0 : coupled), image);
    const matrix_ref<double> own = products.ref().corner(is_whole_ ? 0 : products.rows() - 2 * width_, 0);
    const matrix_ref<double> t = projection_.ref();
    for (index_t i = 0; i < width_; ++i) {
      for (index_t j = 0; j < width_; ++j) t(size_ + i, size_ + j) = (own(i, j) + own(j, i)) / 2;
      for (index_t j = 0; j < coupling_.cols(); ++j)
        t(size_ + i, coupled + j) = t(coupled + j, size_ + i) = coupling_.ref()(i, j);
      const double* row = &t(size_ + i, 0);
      longest_row_ =
          std::max(longest_row_,
                   std::sqrt(std::inner_product(row + coupled, row + size_ + width_, row + coupled, 0.0)));
    }
    coupling_ = is_whole_ ? small_zeros(1, 1) : orthonormalize_block(k_, all, std::move(products));
    size_ += width_;
  }

  /// Rayleigh-Ritz, with vectors and residuals for up to `count` pairs.
  [[nodiscard]] ritz_pairs ritz(index_t count) const {
    count = std::min(count, size_);
    auto [values, coordinates] = leading_pairs(count);
    ritz_pairs pairs{std::move(values), std::vector<double>(count), resident_columns(coordinates.cref()),
                     small_product(coupling_.cref(), coordinates.cref().corner(size_ - coupling_.cols(), 0))};
    pairs.norm = std::max(pairs.values.front(), longest_row_);
    const matrix_ref<double> parts = pairs.coupling.ref();
    for_each_stored(parts,
                    [&](index_t row, index_t col) { pairs.residuals[col] += squared(parts(row, col)); });
    for (double& residual : pairs.residuals) residual = std::sqrt(residual);
    return pairs;
  }

  /// Fills `out` with the leading Ritz vectors.
  void write_vectors(const ritz_pairs& pairs, const matrix_ref<double>& out) const {
    gemm(k_, as_is(columns(0, size_)), as_is(pairs.coordinates.ref().middle_cols(0, out.cols)), out,
         assigning);
  }

  /// A thick restart: Q shrinks to the Ritz vectors, and N stays.
  void restart(ritz_pairs pairs) {
    const index_t kept = pairs.coordinates.cols();
    const buffer<double> vectors = working_matrix<double>(k_, vectors_.rows(), kept);
    write_vectors(pairs, vectors.ref());
    convert(k_, vectors.ref(), columns(0, kept));
    convert(k_, columns(size_, width_), columns(kept, width_));
    projection_ = small_zeros(capacity_, capacity_);
    for (index_t i = 0; i < kept; ++i) projection_.ref()(i, i) = pairs.values[i];
    coupling_ = std::move(pairs.coupling);
    size_ = kept;
  }

 private:
  /// Of T, with the vectors as columns on the host.
  [[nodiscard]] std::pair<std::vector<double>, buffer<double>> leading_pairs(index_t count) const {
    const matrix_ref<const double> t = projection_.cref().block(0, 0, size_, size_);
    buffer<double> vectors = host_buffer<double>(size_, count, column_major);
    if (size_ <= largest_ritz_on_host) {
      std::vector<double> values = syev_leading(host_executor(), t, vectors.ref().transposed());
      if (!values.empty()) return {std::move(values), std::move(vectors)};
    }
    const auto [all, exponent] = load_scaled(k_, t);
    std::vector<double> values = eigh_quickly(k_, all.ref()).values;
    values.resize(count);
    for (double& value : values) value = std::ldexp(value, exponent);
    k_.copy(all.cref().middle_cols(0, count), vectors.ref());
    return {std::move(values), std::move(vectors)};
  }

  [[nodiscard]] buffer<double> resident_columns(const matrix_ref<const double>& on_host) const {
    buffer<double> copy = working_matrix<double>(k_, on_host.rows, on_host.cols);
    k_.copy(on_host, copy.ref());
    return copy;
  }

  [[nodiscard]] matrix_ref<double> columns(index_t first, index_t count) const {
    return vectors_.ref().middle_cols(locked_ + first, count);
  }

  const K& k_;
  index_t locked_;
  bool is_whole_;
  index_t width_;
  index_t capacity_;
  index_t size_ = 0;
  double longest_row_ = 0;     // Of T. It tells of a large negative value.
  buffer<double> vectors_;     // The locked vectors, Q and N.
  buffer<double> projection_;  // T, on the host.
  buffer<double> coupling_;
};

}  // namespace paraxis::detail
