#pragma once

#include <Eigen/Core>
#include <concepts>
#include <utility>
#include <vector>

#include "paraxis/data/eigen.hpp"
#include "paraxis/primitives/quantiles/entry_points.hpp"

namespace paraxis {
/// The columns' quantiles: a row for each probability, and a column for each of x's. Exact, and linear
/// between neighbours in order, as NumPy's and R's are by default. A whole weight acts as that many copies of
/// its row. Throws `invalid_input` for an empty table, no probability, or one outside [0, 1].
template <detail::any_backend Backend, detail::matrix_input X>
Eigen::MatrixX<detail::scalar_of<X>> quantiles(const Backend& backend, const X& x,
                                               const std::vector<double>& probabilities,
                                               const row_weights& weights = {},
                                               const progress_callback& progress = {}) {
  using T = detail::scalar_of<X>;
  return detail::on_every_rank(backend, [&](const auto& where) -> Eigen::MatrixX<T> {
    const detail::input<T, Backend> values(x);
    return detail::eigen_copy<Eigen::MatrixX<T>>(
        detail::table_quantiles<T>(where, values.table(weights), probabilities, progress).cref());
  });
}

}  // namespace paraxis
