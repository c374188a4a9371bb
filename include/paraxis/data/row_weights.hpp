#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "paraxis/core/buffer.hpp"
#include "paraxis/core/number.hpp"
#include "paraxis/data/matrix_input.hpp"

namespace paraxis {

class row_weights;

namespace detail {

/// Nothing, or a single column.
using weights_ref = std::variant<std::monostate, matrix_ref<const float>, matrix_ref<const double>>;

inline const weights_ref& ref_of(const row_weights& weights);

}  // namespace detail

/// How many times each row counts. A row of weight 0 is skipped, whatever it holds. The call that is given
/// them throws `invalid_input` unless there is one for each row, finite and not negative.
class row_weights {
 public:
  /// Every row counts once.
  row_weights() = default;

  /// Copies an Eigen vector of any real type, or refers to a view of floats or doubles. Throws
  /// `invalid_input` unless it is one row or one column.
  template <detail::matrix_input X>
  row_weights(const X& weights) {
    if (weights.rows() != 1 && weights.cols() != 1) {
      throw invalid_input(
          detail::concat("row weights must be a vector, not ", weights.rows(), " x ", weights.cols()));
    }
    using scalar = detail::scalar_of<X>;
    constexpr bool is_real =
        detail::eigen_dense<X> ? !detail::is_complex<scalar> : detail::real_scalar<scalar>;
    static_assert(is_real, "paraxis: row weights are real, and in a view float or double");
    if constexpr (is_real && detail::eigen_dense<X>) {
      const auto copy =
          std::make_shared<detail::buffer<double>>(detail::host_buffer<double>(weights.size(), 1));
      const auto& values = weights.eval();
      for (index_t row = 0; row < values.size(); ++row) copy->data()[row] = static_cast<double>(values(row));
      ref_ = copy->cref();
      owner_ = copy;
    } else if constexpr (is_real) {
      const auto vector = detail::ref_of(detail::view_of(weights)).read_only();
      ref_ = vector.cols == 1 ? vector : vector.transposed();
      owner_ = detail::view_of(weights).owner();
    }
  }

  /// Copies them. A vector of `bool` is a mask: the rows that are true count once.
  template <class Real>
  row_weights(const std::vector<Real>& weights) {
    static_assert(std::is_arithmetic_v<Real>, "paraxis: row weights are real");
    const auto copy = std::make_shared<std::vector<double>>(weights.begin(), weights.end());
    ref_ = detail::packed_ref<const double>(copy->data(), std::ssize(*copy), 1);
    owner_ = copy;
  }

 private:
  friend const detail::weights_ref& detail::ref_of(const row_weights& weights);

  std::shared_ptr<const void> owner_;
  detail::weights_ref ref_;
};

inline const detail::weights_ref& detail::ref_of(const row_weights& weights) {
  return weights.ref_;
}

}  // namespace paraxis
