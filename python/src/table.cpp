#include "table.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "module.hpp"

namespace paraxis::python {
namespace {

using detail::require;

int gpu_of(const array& values) {
  const int type = values.device_type();
  if (type == nb::device::cuda::value || type == nb::device::cuda_managed::value) return values.device_id();
  require(type == nb::device::cpu::value || type == nb::device::cuda_host::value,
          "the array is on a device that is neither a CPU nor an NVIDIA GPU");
  return no_gpu;
}

bool is_half(const array& values, nb::dlpack::dtype_code code) {
  return values.dtype() == nb::dlpack::dtype{static_cast<std::uint8_t>(code), 16, 1};
}

bool is_packed_list(const array& values) {
  return values.ndim() == 1 && (values.size() <= 1 || values.stride(0) == 1);
}

detail::index_array as_indices(const array& values) {
  if (values.dtype() == nb::dtype<std::int32_t>())
    return detail::index_array(static_cast<const std::int32_t*>(values.data()));
  require(values.dtype() == nb::dtype<std::int64_t>(), "a sparse matrix's indices must be int32 or int64");
  return detail::index_array(static_cast<const std::int64_t*>(values.data()));
}

}  // namespace

table::table(array values, int gpu) : values_(std::move(values)) {
  const std::size_t axes = values_.ndim();
  require(axes >= 1 && axes <= 3, "an array cannot have ", axes, " axes here");
  const std::size_t down = axes == 3 ? 1 : 0;
  rows_ = static_cast<index_t>(values_.shape(down));
  row_stride_ = values_.stride(down);
  if (axes > 1) {
    cols_ = static_cast<index_t>(values_.shape(down + 1));
    col_stride_ = values_.stride(down + 1);
  }
  if (axes == 3) count_ = static_cast<index_t>(values_.shape(0));
  if (count_ > 1) spacing_ = values_.stride(0);
  // An axis of one entry, or an empty array, may claim any stride.
  const bool is_empty = values_.size() == 0;
  if (cols_ == 1 || is_empty) col_stride_ = 1;
  if (rows_ == 1 || is_empty) row_stride_ = col_stride_ == 1 ? std::max<index_t>(cols_, 1) : 1;
  place(gpu);
}

table::table(array values, array indices, array offsets, index_t rows, index_t cols, bool by_rows, int gpu)
    : values_(std::move(values)),
      indices_(std::move(indices)),
      offsets_(std::move(offsets)),
      rows_(rows),
      cols_(cols),
      sparse_order_(by_rows ? row_major : column_major) {
  require(is_packed_list(values_) && is_packed_list(indices_) && is_packed_list(offsets_) &&
              values_.size() == indices_.size() && std::min(rows, cols) >= 0 &&
              std::cmp_equal(offsets_.size(), (by_rows ? rows : cols) + 1),
          "the sparse matrix's arrays do not match each other, or its shape");
  require(gpu_of(indices_) == gpu_of(values_) && gpu_of(offsets_) == gpu_of(values_),
          "the sparse matrix's arrays are on different devices");
  place(gpu);
}

void table::place(int gpu) {
  is_on_gpu_ = gpu_of(values_) != no_gpu;
  gpu_ = is_on_gpu_ ? gpu_of(values_) : gpu;
}

void table::weigh(const table& weights) {
  require(!weights.is_on_gpu_ || weights.gpu_ == gpu_, "the weights are on cuda:", weights.gpu_,
          ", and the table is not");
  weights_ = std::make_shared<const table>(weights);
}

bool table::is_readable() const {
  if (is_sparse() || (!is_on_gpu_ && values_.ndim() < 3)) return true;
  return spacing_ >= 0 &&
         ((col_stride_ == 1 && row_stride_ >= cols_) || (row_stride_ == 1 && col_stride_ >= rows_));
}

template <class T>
detail::sparse_ref<T> table::sparse() const {
  require(holds<T>(), "a sparse matrix's values must be float32 or float64");
  return {static_cast<const T*>(values_.data()),
          as_indices(indices_),
          as_indices(offsets_),
          rows_,
          cols_,
          static_cast<index_t>(values_.size()),
          sparse_order_,
          is_on_gpu_};
}

detail::table_ref table::stored() const {
  using code = nb::dlpack::dtype_code;
  if (is_sparse()) return with_real([&]<class T>(T /*type*/) { return detail::table_ref{sparse<T>()}; });
  if (holds<double>()) return {unchecked<double>()};
  if (holds<std::uint8_t>()) return {unchecked<std::uint8_t>()};
  if (holds<std::int8_t>()) return {unchecked<std::int8_t>()};
  if (is_half(values_, code::Float)) return {unchecked<detail::float16>()};
  if (is_half(values_, code::Bfloat) || is_half(values_, code::UInt)) return {unchecked<detail::bfloat16>()};
  return {dense<float>()};
}

detail::weights_ref table::weights() const {
  if (!weights_) return {};
  return weights_->with_real([&]<class T>(T /*type*/) { return detail::weights_ref(weights_->dense<T>()); });
}

void bind_table(nb::module_& module) {
  nb::class_<table>(module, "Table")
      .def(nb::init<array, int>())
      .def(nb::init<array, array, array, index_t, index_t, bool, int>())
      .def("weigh", &table::weigh)
      .def_prop_ro("gpu", &table::gpu)
      .def_prop_ro("is_readable", &table::is_readable);
}

}  // namespace paraxis::python
