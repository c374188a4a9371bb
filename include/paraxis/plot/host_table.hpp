#pragma once

#include <memory>
#include <string>
#include <variant>

#include "paraxis/data/eigen.hpp"
#include "paraxis/plot/markup.hpp"

namespace paraxis::detail::drawing {

/// An argument that is a table of floats or doubles in host memory. It refers to the caller's.
class host_table {
 public:
  template <matrix_input X>
  host_table(const X& x) {
    using T = scalar_of<X>;
    static_assert(real_scalar<T>, "paraxis: the scalar type must be float or double; use .cast<double>()");
    if constexpr (eigen_stored<X>) {
      values_ = eigen_ref(x);
    } else if constexpr (eigen_dense<X>) {
      const auto evaluated = std::make_shared<const Eigen::MatrixX<T>>(x);
      values_ = eigen_ref(*evaluated);
      owner_ = evaluated;
    } else {
      static_assert(std::same_as<typename decltype(view_of(x))::space, host_space>,
                    "paraxis: plots and reports read a table on the host");
      values_ = ref_of(view_of(x)).read_only();
    }
  }

  /// Calls `use` on the values, in their own type.
  template <class Use>
  [[nodiscard]] auto visit(Use use) const {
    return std::visit(use, values_);
  }

  [[nodiscard]] index_t rows() const {
    return visit([](const auto& values) { return values.rows; });
  }

  [[nodiscard]] index_t cols() const {
    return visit([](const auto& values) { return values.cols; });
  }

  double operator()(index_t row, index_t col) const {
    return visit([&](const auto& values) -> double { return values(row, col); });
  }

  /// The fewest digits that read back as the stored value.
  [[nodiscard]] std::string text(index_t row, index_t col) const {
    return visit([&](const auto& values) { return to_text(values(row, col)); });
  }

 private:
  std::variant<matrix_ref<const float>, matrix_ref<const double>> values_;
  std::shared_ptr<const void> owner_;
};

}  // namespace paraxis::detail::drawing
