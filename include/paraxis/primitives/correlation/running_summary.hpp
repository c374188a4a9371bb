#pragma once

#include <cmath>
#include <tuple>
#include <vector>

#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/primitives/correlation/scatter_error.hpp"
#include "paraxis/primitives/reductions/column_summary.hpp"

namespace paraxis::detail {

/// A mergeable summary of rows from chunks, ranks or other models, on the host.
///
/// With Z as in `row_summary`, Z'Z = scatter + rows' rows. Products are added to `scatter` only while it is
/// well conditioned, so that their rounding is small in every direction. Everything else stays in square-root
/// form in `rows`: short parts, QR triangles, and the differences between parts' means.
struct running_summary {
  column_summary moments;
  std::vector<double> scatter{};         ///< p x p, or empty.
  std::vector<double> rows{};            ///< Up to 2p rows of p.
  precision products = precision::full;  ///< The coarsest in `scatter`.
  /// A lower bound on the least eigenvalue of `scatter`, scaled to a correlation matrix.
  double conditioning = 0;
  std::vector<double> excess{};  ///< The rounding error of each diagonal entry of `scatter`, or empty.

  static auto fields(auto& self) {
    return std::tie(self.moments, self.scatter, self.rows, self.products, self.conditioning, self.excess);
  }

  [[nodiscard]] index_t cols() const { return std::ssize(moments.columns); }
  [[nodiscard]] index_t row_count() const { return rows.empty() ? 0 : std::ssize(rows) / cols(); }
  [[nodiscard]] matrix_ref<const double> scatter_ref() const {
    return packed_ref(scatter.data(), cols(), cols());
  }
  [[nodiscard]] matrix_ref<const double> rows_ref() const {
    return packed_ref(rows.data(), row_count(), cols());
  }
  [[nodiscard]] double diagonal(index_t col) const { return scatter.empty() ? 0 : scatter_ref()(col, col); }

  [[nodiscard]] scatter_error error() const {
    scatter_error found{products, excess};
    for (index_t col = 0; col < std::ssize(excess); ++col)
      found.drift[col] = diagonal(col) > 0 ? excess[col] / diagonal(col) : 0;
    return found;
  }

  /// What Z is divided by: a power of two, so that merging rescales without rounding.
  [[nodiscard]] double unit() const { return power_of_two_within(std::sqrt(moments.weight)); }
  [[nodiscard]] double divisor() const { return moments.weight / unit() / unit(); }
};

/// How a part with more rows than columns is reduced.
enum class reduction {
  safest_products,  ///< By the quickest products that lose nothing in any direction, and failing those by QR.
  quick_products,
  full_products,
  qr,
};

/// Remembers which precisions were too coarse, and tries them again only when the row count has doubled.
struct reduction_plan {
  reduction by = reduction::safest_products;
  index_t single_fails_until = 0;
  index_t full_fails_until = 0;

  [[nodiscard]] index_t& fails_until(precision products) {
    return products == precision::single ? single_fails_until : full_fails_until;
  }
};

}  // namespace paraxis::detail
