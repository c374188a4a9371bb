#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/complex.h>

#include <complex>
#include <memory>
#include <optional>
#include <paraxis/data/table_ref.hpp>

namespace paraxis::python {

namespace nb = nanobind;

using array = nb::ndarray<nb::ro>;

/// A GPU's number, where there is none.
inline constexpr int no_gpu = -1;

/// A caller's matrix, stack of matrices or sparse table, in place, and the GPU that is to work on it.
class table {
 public:
  /// One axis is a column, and three are a stack. NumPy's bfloat16 comes as uint16.
  table(array values, int gpu);
  table(array values, array indices, array offsets, index_t rows, index_t cols, bool by_rows, int gpu);

  void weigh(const table& weights);

  [[nodiscard]] index_t rows() const { return rows_; }
  [[nodiscard]] index_t cols() const { return cols_; }
  [[nodiscard]] index_t count() const { return count_; }
  /// From one matrix of a stack to the next.
  [[nodiscard]] index_t spacing() const { return spacing_; }
  [[nodiscard]] int gpu() const { return gpu_; }
  [[nodiscard]] bool is_on_gpu() const { return is_on_gpu_; }
  [[nodiscard]] bool is_sparse() const { return offsets_.is_valid(); }
  /// Whether the library can read these strides. For one matrix on the host, it reads any.
  [[nodiscard]] bool is_readable() const;

  /// In any stored type, and without weights.
  [[nodiscard]] detail::table_ref stored() const;

  /// The same, for a call that works in `T`.
  template <class T>
  [[nodiscard]] detail::table_ref in() const {
    detail::require(holds<double>() == std::same_as<T, double>, "the model works in ", detail::scalar_name<T>,
                    ", and this array cannot be given that type");
    return stored();
  }

  template <class T>
  [[nodiscard]] detail::table_ref weighted() const {
    return {in<T>().values, weights()};
  }

  /// The matrix, or the first of a stack.
  template <class T>
  [[nodiscard]] detail::matrix_ref<const T> dense() const {
    detail::require(holds<T>() && !is_sparse(), "this call needs a dense array of another type");
    return unchecked<T>();
  }

  /// Calls `use(T{})` with the type of the arithmetic.
  template <class Use>
  auto with_real(Use use) const {
    return holds<double>() ? use(0.0) : use(0.0F);
  }

  template <class Use>
  auto with_real_or_complex(Use use) const {
    if (holds<std::complex<double>>()) return use(std::complex<double>{});
    if (holds<std::complex<float>>()) return use(std::complex<float>{});
    return with_real(use);
  }

 private:
  template <class T>
  [[nodiscard]] bool holds() const {
    return values_.dtype() == nb::dtype<T>();
  }

  template <class T>
  [[nodiscard]] detail::matrix_ref<const T> unchecked() const {
    return {static_cast<const T*>(values_.data()), rows_, cols_, row_stride_, col_stride_, is_on_gpu_};
  }

  template <class T>
  [[nodiscard]] detail::sparse_ref<T> sparse() const;

  [[nodiscard]] detail::weights_ref weights() const;
  void place(int gpu);

  array values_;
  array indices_;
  array offsets_;
  std::shared_ptr<const table> weights_;
  index_t rows_ = 0;
  index_t cols_ = 1;
  index_t count_ = 1;
  index_t row_stride_ = 1;
  index_t col_stride_ = 1;
  index_t spacing_ = 0;
  storage_order sparse_order_ = row_major;
  int gpu_ = no_gpu;
  bool is_on_gpu_ = false;
};

}  // namespace paraxis::python
