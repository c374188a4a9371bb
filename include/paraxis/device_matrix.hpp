#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <Eigen/Core>
#include <concepts>
#include <cstdint>
#include <memory>

#include "paraxis/backend/cuda.hpp"
#include "paraxis/data/eigen.hpp"
#include "paraxis/data/sparse_buffer.hpp"
#include "paraxis/data/view.hpp"

namespace paraxis {

/// A matrix that owns memory on a GPU. It can be moved, and serves wherever a device view does. Its copies to
/// and from the host run on the back end that it was given, whose stream must still exist then.
///
/// `T` is `float` or `double`, real or complex, `int`, or a narrow type: `Eigen::half`, `Eigen::bfloat16`,
/// `std::int8_t` or `std::uint8_t`. Making one throws `backend_error` without a GPU, and `out_of_memory`
/// without room on it.
template <class T>
class device_matrix {
  static_assert(detail::portable_scalar<T> || std::same_as<T, int> ||
                    detail::narrow_scalar<detail::stored_scalar<T>>,
                "paraxis: device_matrix holds float or double, real or complex, int for labels, or "
                "Eigen::half, Eigen::bfloat16, std::int8_t or std::uint8_t");

 public:
  device_matrix() = default;
  device_matrix(device_matrix&&) noexcept = default;
  device_matrix& operator=(device_matrix&&) noexcept = default;

  /// Uninitialised. Throws `invalid_input` for a negative size.
  device_matrix(index_t rows, index_t cols, storage_order order, const cuda_backend& backend = {})
      : backend_(backend), order_(order) {
    if (rows < 0 || cols < 0) throw invalid_input(detail::concat("a matrix cannot be ", rows, " x ", cols));
    const detail::cuda::executor k(backend);
    backend_.device = k.device();
    values_ = std::make_shared<detail::buffer<T>>(k.allocate_lasting(detail::bytes_of<T>(rows, cols)), rows,
                                                  cols, order, true);
  }

  /// A copy of an Eigen expression or a view, in the same storage order.
  template <detail::matrix_input X>
  explicit device_matrix(const X& x, const cuda_backend& backend = {})
      : device_matrix(detail::any_input<T, cuda_backend>(x).ref(), backend) {}

  /// The number of rows.
  [[nodiscard]] index_t rows() const { return ref().rows; }
  /// The number of columns.
  [[nodiscard]] index_t cols() const { return ref().cols; }
  /// Whether it is stored by rows or by columns. There are no gaps.
  [[nodiscard]] storage_order order() const { return order_; }
  /// A device pointer to the first entry.
  [[nodiscard]] T* data() { return ref().data; }
  [[nodiscard]] const T* data() const { return ref().data; }

  /// A view of it all. The memory lasts as long as this matrix or any of its views.
  [[nodiscard]] matrix_view<T, device_space> view() {
    return device_view(data(), rows(), cols(), order_).sharing(values_);
  }
  [[nodiscard]] matrix_view<const T, device_space> view() const {
    return device_view(data(), rows(), cols(), order_).sharing(values_);
  }

  /// Copies it into a matrix of the same shape, on the host or the GPU.
  template <detail::matrix_output Out>
  void copy_to(Out&& out) const {
    const auto to = detail::output<T, cuda_backend>(out);
    detail::require_shape(to, rows(), cols(), "the output");
    copy(ref().read_only(), to);
  }

  /// A copy on the host.
  [[nodiscard]] Eigen::MatrixX<T> to_host() const {
    auto matrix = detail::eigen_matrix<Eigen::MatrixX<T>>(rows(), cols());
    copy_to(matrix);
    return matrix;
  }

 private:
  device_matrix(const detail::matrix_ref<const T>& from, const cuda_backend& backend)
      : device_matrix(from.rows, from.cols, from.is_row_major() ? row_major : column_major, backend) {
    copy(from, ref());
  }

  [[nodiscard]] detail::matrix_ref<T> ref() const {
    return values_ ? values_->ref() : detail::matrix_ref<T>{};
  }

  void copy(const detail::matrix_ref<const T>& from, const detail::matrix_ref<T>& to) const {
    const detail::cuda::executor k(backend_);
    detail::copy_matrix(k, detail::as_stored(from), detail::as_stored(to));
    k.finish();
  }

  cuda_backend backend_;
  storage_order order_ = row_major;
  std::shared_ptr<detail::buffer<T>> values_;
};

/// A copy on the GPU of a sparse matrix or view, in the same form. The memory lasts as long as the result or
/// any copy of it. Throws `backend_error` without a GPU, and `out_of_memory` without room on it.
template <detail::sparse_input X>
sparse_view<detail::scalar_of<X>, device_space> device_sparse(const X& x, const cuda_backend& backend = {}) {
  using T = detail::scalar_of<X>;
  const detail::cuda::executor k(backend);
  const auto copy =
      std::make_shared<detail::sparse_buffer<T>>(k, detail::sparse_argument<T, cuda_backend>(x).ref(), true);
  k.finish();
  return detail::facade_access::make<sparse_view<T, device_space>>(copy->ref()).sharing(copy);
}

}  // namespace paraxis

PARAXIS_END_HEADER
