#pragma once

#include <memory>
#include <type_traits>

#include "paraxis/data/eigen.hpp"
#include "paraxis/data/stored_matrix.hpp"

// Shows a model's results as Eigen objects. Only facades include this.
namespace paraxis::detail {

/// Column-major even under EIGEN_DEFAULT_TO_ROW_MAJOR.
template <class T>
using column_major_matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor>;

template <class T, result_kind Kind>
using mirror_type = std::conditional_t<
    Kind == result_kind::vector, Eigen::VectorX<T>,
    std::conditional_t<Kind == result_kind::batch, column_major_matrix<T>, Eigen::MatrixX<T>>>;

/// Converts to any `host_allocator`.
struct eigen_allocator {
  template <class T, result_kind Kind>
  operator host_allocator<T, Kind>() const {
    return {[](index_t rows, index_t cols) {
      using matrix = mirror_type<T, Kind>;
      const auto owner = std::make_shared<matrix>(eigen_matrix<matrix>(rows, cols));
      return host_storage<T>{eigen_ref(*owner), owner};
    }};
  }
};

template <class T, result_kind Kind, class Fill>
const mirror_type<T, Kind>& mirror_of(const stored_matrix<T, Kind>& stored, Fill fill) {
  static const mirror_type<T, Kind> empty;
  const void* mirror = stored.mirror(eigen_allocator{}, fill);
  return mirror != nullptr ? *static_cast<const mirror_type<T, Kind>*>(mirror) : empty;
}

/// For a result that is on the host. The reference lasts as long as any copy of `stored`.
template <class T, result_kind Kind>
const mirror_type<T, Kind>& as_eigen(const stored_matrix<T, Kind>& stored) {
  return mirror_of(stored, [from = stored.cref()](const matrix_ref<T>& to) {
    for_each_stored(to, [&](index_t row, index_t col) { to(row, col) = from(row, col); });
  });
}

template <class T, class Backend>
void copy_and_wait(const Backend& backend, const matrix_ref<const T>& from, const matrix_ref<T>& to) {
  const auto k = local_executor(backend);
  copy_matrix(k, from, to);
  k.finish();
}

/// For one that may be in the back end's memory.
template <class T, result_kind Kind, class Backend>
const mirror_type<T, Kind>& as_eigen(const stored_matrix<T, Kind>& stored, const Backend& backend) {
  return mirror_of(stored, [&](const matrix_ref<T>& to) { copy_and_wait(backend, stored.cref(), to); });
}

/// Fills a user's view or Eigen matrix.
template <class T, result_kind Kind, class Backend, class Out>
void copy_result(const stored_matrix<T, Kind>& stored, const Backend& backend, Out& out) {
  const matrix_ref<T> to = output<T, Backend>(out);
  require_shape(to, stored.rows(), stored.cols(), "the output");
  copy_and_wait(backend, stored.cref(), to);
}

}  // namespace paraxis::detail
