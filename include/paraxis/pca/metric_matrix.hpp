#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include "paraxis/core/error.hpp"
#include "paraxis/core/scalar.hpp"
#include "paraxis/data/matrix_input.hpp"

namespace paraxis {

/// A symmetric positive definite matrix M, in which a row z has the squared length z M z'; or none. Copies
/// share it.
class metric_matrix {
 public:
  metric_matrix() = default;

  /// Copies and factorises a p x p matrix, as doubles. Throws `invalid_input` unless it is square, finite,
  /// positive definite, and symmetric to half its scalar type's digits.
  template <detail::eigen_dense X>
  metric_matrix(const X& matrix) {
    assign(matrix.eval(), matrix.rows(), matrix.cols());
  }

  /// \private
  template <class T>
  explicit metric_matrix(const detail::matrix_ref<T>& on_host) {
    assign(on_host, on_host.rows, on_host.cols);
  }

  /// Whether a matrix was given.
  explicit operator bool() const noexcept { return held_ != nullptr; }

  /// p, or 0 for none.
  [[nodiscard]] index_t size() const noexcept { return held().size; }

  /// The p x p matrix, with its two triangles averaged. The view lasts as long as this object.
  [[nodiscard]] matrix_view<const double, host_space> values() const& {
    return host_view(held().values.data(), size(), size(), row_major);
  }
  void values() const&& = delete;

  /// \private The upper triangular U with U'U = M. The rows z U' have ordinary lengths.
  [[nodiscard]] detail::matrix_ref<const double> root() const {
    return detail::packed_ref(held().root.data(), size(), size());
  }

  /// \private What a column counts for by itself, as the root of a column weight does.
  [[nodiscard]] double gain(index_t col) const { return std::sqrt(held().values[col * (size() + 1)]); }

  /// \private
  static auto fields(const metric_matrix& self) { return std::tie(self.held().values); }

 private:
  struct contents {
    index_t size = 0;
    std::vector<double> values{};
    std::vector<double> root{};
  };

  [[nodiscard]] const contents& held() const noexcept {
    static const contents none;
    return held_ ? *held_ : none;
  }

  void assign(const auto& given, index_t rows, index_t cols) {
    detail::require(rows == cols && rows > 0, "the metric must be square and not empty, and it is ", rows,
                    " x ", cols);
    std::vector<double> values(rows * cols);
    for (index_t i = 0; i < rows * cols; ++i) {
      values[i] = static_cast<double>(given(i / cols, i % cols));
      detail::require(detail::is_finite(values[i]), "the metric has NaN or infinity in row ", i / cols,
                      ", column ", i % cols);
    }
    const auto epsilon = std::numeric_limits<std::remove_cvref_t<decltype(given(0, 0))>>::epsilon();
    const detail::matrix_ref<double> matrix = detail::packed_ref(values.data(), rows, cols);
    symmetrize(matrix, std::sqrt(static_cast<double>(epsilon)));
    std::vector<double> root = cholesky_root(matrix);
    held_ = std::make_shared<const contents>(contents{rows, std::move(values), std::move(root)});
  }

  /// A computed inverse is symmetric only to rounding.
  static void symmetrize(const detail::matrix_ref<double>& m, double tolerance) {
    for (index_t row = 0; row < m.rows; ++row) {
      detail::require(m(row, row) > 0, "the metric is not positive definite: its diagonal has ", m(row, row),
                      " in row ", row);
      for (index_t col = 0; col < row; ++col) {
        const double allowed = tolerance * std::sqrt(m(row, row)) * std::sqrt(m(col, col));
        if (!(std::abs(m(row, col) - m(col, row)) <= allowed)) {
          throw invalid_entry(row, col,
                              detail::concat("the metric is not symmetric: row ", row, ", column ", col,
                                             " has ", m(row, col), ", and its mirror image ", m(col, row)),
                              "");
        }
        m(row, col) = m(col, row) = std::midpoint(m(row, col), m(col, row));
      }
    }
  }

  static std::vector<double> cholesky_root(const detail::matrix_ref<double>& m) {
    // Rounding can leave a singular matrix a pivot of far more than epsilon.
    constexpr double least_pivot = 1e-10;
    const index_t p = m.rows;
    std::vector<double> root(p * p);
    for (index_t i = 0; i < p; ++i) {
      double* const row = &root[i * p];
      std::copy_n(&m(i, i), p - i, row + i);
      for (index_t earlier = 0; earlier < i; ++earlier) {
        const double* const above = &root[earlier * p];
        const double share = above[i];
        if (share == 0) continue;
        for (index_t col = i; col < p; ++col) row[col] -= share * above[col];
      }
      detail::require(row[i] / m(i, i) > least_pivot, "the metric is not positive definite: its leading ",
                      i + 1, " x ", i + 1, " block is indefinite, or singular to 10 digits");
      const double pivot = std::sqrt(row[i]);
      for (index_t col = i; col < p; ++col) row[col] /= pivot;
    }
    return root;
  }

  std::shared_ptr<const contents> held_;
};

}  // namespace paraxis
