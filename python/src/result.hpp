#pragma once

#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <paraxis/core/batch_status.hpp>
#include <paraxis/core/warning.hpp>
#include <paraxis/data/stored_matrix.hpp>
#include <vector>

#include "table.hpp"

namespace paraxis::python {

/// What any array library can take by DLPack. A call's work is complete when it returns, so no stream need
/// wait.
using exported = nb::ndarray<nb::array_api>;

/// A share in a matrix or a vector. It needs no GIL until it is exported.
class result {
 public:
  result() = default;

  /// `gpu` is where it lies, if it is not on the host.
  template <class T, detail::result_kind Kind>
  explicit result(const detail::stored_matrix<T, Kind>& stored, int gpu = no_gpu)
      : owner_(std::make_shared<const detail::stored_matrix<T, Kind>>(stored)),
        data_(stored.ref().data),
        type_(nb::dtype<T>()),
        axes_(Kind == detail::result_kind::vector ? 1 : 2),
        shape_{static_cast<std::size_t>(stored.rows()), static_cast<std::size_t>(stored.cols())},
        strides_{stored.ref().row_stride, stored.ref().col_stride},
        gpu_(stored.ref().on_device ? gpu : no_gpu) {}

  template <class T>
  explicit result(const std::vector<T>& values) : result(detail::stored_vector<T>::of(values)) {}

  [[nodiscard]] result transposed() const;

  operator exported() const;

 private:
  std::shared_ptr<const void> owner_;
  void* data_ = nullptr;
  nb::dlpack::dtype type_ = nb::dtype<double>();
  std::size_t axes_ = 1;
  std::size_t shape_[2] = {};
  std::int64_t strides_[2] = {1, 1};
  int gpu_ = no_gpu;
};

/// Uninitialised, column-major, and in the same memory as the table.
template <class T, detail::result_kind Kind = detail::result_kind::matrix, class K>
detail::stored_matrix<T, Kind> beside(const table& x, const K& k, index_t rows, index_t cols) {
  if (x.is_on_gpu()) return {k, rows, cols};
  return {rows, cols};
}

/// A row-major matrix with `cols` entries for each of the table's rows, which `write(out)` fills.
template <class T, class K, class Write>
result for_each_row(const table& x, const K& k, index_t cols, Write write) {
  const auto turned = beside<T>(x, k, cols, x.rows());
  write(turned.ref().transposed());
  return result(turned, x.gpu()).transposed();
}

/// A resident result, which is first brought to the host if the table came from there.
template <class T, detail::result_kind Kind, class K>
result delivered(const table& x, const K& k, const detail::stored_matrix<T, Kind>& stored) {
  if (x.is_on_gpu() || !stored.ref().on_device) return result(stored, x.gpu());
  const detail::stored_matrix<T, Kind> copy(stored.rows(), stored.cols());
  detail::copy_matrix(k, stored.cref(), copy.ref());
  k.finish();
  return result(copy);
}

/// Each as its kind, message, columns and rows.
nb::list listed(const std::vector<warning>& warnings);

/// The index and status of each matrix of a batch that is not done.
nb::list listed(const std::vector<batch_status>& statuses);

}  // namespace paraxis::python
