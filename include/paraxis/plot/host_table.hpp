#pragma once

#include <functional>
#include <memory>
#include <string>
#include <variant>

#include "paraxis/data/eigen.hpp"
#include "paraxis/plot/markup.hpp"

namespace paraxis::detail::drawing {

/// A table that is not dense, such as `io::shared_sparse` or Eigen's sparse matrix.
template <class X>
concept cell_table = !matrix_input<X> && (
                                             requires(const X& x) { x(x.rows(), x.cols()); } ||
                                             requires(const X& x) { x.coeff(x.rows(), x.cols()); });

template <class T>
struct looked_up_cells {
  index_t rows;
  index_t cols;
  std::function<T(index_t, index_t)> cell;

  T operator()(index_t row, index_t col) const { return cell(row, col); }
};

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

  template <cell_table X>
  host_table(const X& x) {
    const auto cell = [&x](index_t row, index_t col) {
      if constexpr (requires { x.coeff(row, col); }) {
        return x.coeff(row, col);
      } else {
        return x(row, col);
      }
    };
    values_ = looked_up_cells<decltype(cell(0, 0))>{x.rows(), x.cols(), cell};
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
  std::variant<matrix_ref<const float>, matrix_ref<const double>, looked_up_cells<float>,
               looked_up_cells<double>>
      values_;
  std::shared_ptr<const void> owner_;
};

}  // namespace paraxis::detail::drawing
