#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <concepts>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "paraxis/core/facade_access.hpp"
#include "paraxis/core/options.hpp"
#include "paraxis/data/eigen_results.hpp"
#include "paraxis/data/mapped_table.hpp"
#include "paraxis/io/saved/settings.hpp"

// A writer and a reader with the same members, so that one function lists a model's parts for both.
namespace paraxis::detail {

template <class T>
constexpr std::string_view saved_scalar() {
  static_assert(portable_scalar<T>, "paraxis: safetensors has no long double; compute in double to save");
  if (is_complex<T>) return std::same_as<real_of<T>, float> ? "complex64" : "complex128";
  return std::same_as<T, float> ? "float32" : "float64";
}

template <class T>
constexpr std::string_view tensor_type() {
  static_assert(portable_scalar<T> || std::same_as<T, index_t>);
  if (std::same_as<T, index_t>) return "I64";
  return std::same_as<real_of<T>, float> ? "F32" : "F64";
}

/// A complex number is a last axis of two reals.
template <class T>
tensor_shape with_parts(tensor_shape shape) {
  if (is_complex<T>) shape.push_back(2);
  return shape;
}

/// A tensor's values, with its last axis across. One of a single axis is a column.
template <class T>
using tensor_values = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// A `column_map` is saved as a row of its members.
inline constexpr index_t map_terms_saved = 4;

template <class Backend>
class model_writer {
 public:
  model_writer(model_record& record, const Backend& backend) : record_(record), backend_(backend) {}

  template <class Value>
  void option(const std::string& name, const Value& value) {
    record_.options[name] = to_setting(value);
  }

  template <class Value>
  void result(const std::string& name, const Value& value) {
    record_.results[name] = to_setting(value);
  }

  void warnings(const std::vector<warning>& list, index_t /*rows*/ = 0) { record_.warnings = list; }

  static bool has_option(const std::string& /*name*/) { return true; }
  static bool has_result(const std::string& /*name*/) { return true; }

  /// Whether to transfer an optional tensor.
  static bool has(const std::string& /*name*/, bool is_in_model) { return is_in_model; }

  template <class Values>
  void tensor(const std::string& name, const Values& values, const tensor_shape& shape,
              allowed_values allowed = allowed_values::finite) {
    auto rows = rows_of(values);
    tensor_shape actual{rows.rows(), rows.cols()};
    actual.resize(shape.size());
    put(name, std::move(rows), std::move(actual), allowed);
  }

  void resident_tensor(const std::string& name, const auto& values, const tensor_shape& shape) {
    tensor(name, fetched(values.cref()), shape);
  }

  /// What could not be read back is refused here.
  template <class T>
  void put(const std::string& name, tensor_values<T> values, tensor_shape shape, allowed_values allowed) {
    const auto owner = std::make_shared<const tensor_values<T>>(std::move(values));
    shape = with_parts<T>(std::move(shape));
    record_.tensors[name] = {std::string(tensor_type<T>()),
                             shape,
                             {reinterpret_cast<const char*>(owner->data()), owner->size() * sizeof(T)},
                             owner};
    static_cast<void>(record_.checked_tensor(name, tensor_type<T>(), shape, allowed));
  }

  template <class T>
  [[nodiscard]] tensor_values<T> fetched(const matrix_ref<const T>& resident) const {
    auto rows = eigen_matrix<tensor_values<T>>(resident.rows, resident.cols);
    if (!resident.empty()) copy_and_wait(backend_, resident, eigen_ref(rows));
    return rows;
  }

 private:
  template <eigen_dense Matrix>
  static tensor_values<typename Matrix::Scalar> rows_of(const Matrix& values) {
    return values;
  }

  template <class T, result_kind Kind>
  static tensor_values<T> rows_of(const stored_matrix<T, Kind>& on_host) {
    return eigen_copy<tensor_values<T>>(on_host.ref());
  }
  static tensor_values<double> rows_of(double value) { return tensor_values<double>::Constant(1, 1, value); }

  template <class T>
  static tensor_values<T> rows_of(const std::vector<T>& values) {
    return eigen_vector<T>(values);
  }

  static tensor_values<double> rows_of(const std::vector<column_map>& maps) {
    tensor_values<double> rows(std::ssize(maps), map_terms_saved);
    for (index_t i = 0; i < rows.rows(); ++i)
      rows.row(i) << maps[i].prescale, maps[i].origin, maps[i].factor, maps[i].offset;
    return rows;
  }

  [[nodiscard]] tensor_values<double> rows_of(const buffer<double>& values) const {
    return fetched(values.cref());
  }

  model_record& record_;
  const Backend& backend_;
};

/// Nothing is allocated for a tensor until its shape has been checked against the file and the model.
template <class Backend>
class model_reader {
 public:
  model_reader(const model_record& record, const Backend& backend) : record_(record), backend_(backend) {}

  template <class Value>
  void option(const std::string& name, Value& value) const {
    read(record_.options, "option", name, value);
  }

  template <class Value>
  void result(const std::string& name, Value& value) const {
    read(record_.results, "result", name, value);
  }

  /// They may concern the model's inputs, and this many rows.
  void warnings(std::vector<warning>& list, index_t rows = 0) const {
    const auto are_below = [](const std::vector<index_t>& places, index_t count) {
      return std::ranges::all_of(places, [&](index_t place) { return place >= 0 && place < count; });
    };
    for (const warning& each : record_.warnings) {
      require(are_below(each.columns, record_.inputs) && are_below(each.rows, rows),
              "a warning concerns a row or column that the model does not have");
    }
    list = record_.warnings;
  }

  [[nodiscard]] bool has_option(const std::string& name) const { return record_.options.contains(name); }
  [[nodiscard]] bool has_result(const std::string& name) const { return record_.results.contains(name); }

  [[nodiscard]] bool has(const std::string& name, bool /*is_in_model*/) const {
    return record_.tensors.contains(name);
  }

  template <class Values>
  void tensor(const std::string& name, Values& values, const tensor_shape& shape,
              allowed_values allowed = allowed_values::finite) const {
    fill(values, take<decltype(element_of(values))>(name, shape, allowed));
  }

  template <class T>
  [[nodiscard]] tensor_values<T> take(const std::string& name, const tensor_shape& shape,
                                      allowed_values allowed) const {
    const saved_tensor& saved = record_.checked_tensor(name, tensor_type<T>(), with_parts<T>(shape), allowed);
    const std::size_t axes_down = shape.size() > 1 ? shape.size() - 1 : shape.size();
    index_t rows = 1;
    for (std::size_t axis = 0; axis < axes_down; ++axis) rows *= saved.shape[axis];
    auto values = eigen_matrix<tensor_values<T>>(rows, shape.size() > 1 ? saved.shape[axes_down] : 1);
    if (values.size() > 0)
      std::memcpy(static_cast<void*>(values.data()), saved.bytes.data(), saved.bytes.size());
    return values;
  }

  /// For a matrix that a model keeps in the back end's memory.
  template <class T, result_kind Kind>
  void resident_tensor(const std::string& name, stored_matrix<T, Kind>& values,
                       const tensor_shape& shape) const {
    fill_resident(values, take<T>(name, shape, allowed_values::finite));
  }

  template <class T, result_kind Kind>
  void fill_resident(stored_matrix<T, Kind>& values, const tensor_values<T>& rows) const {
    const auto k = local_executor(backend_);
    values = {k, rows.rows(), rows.cols(), eigen_allocator{}};
    send(k, rows, values.ref());
  }

 private:
  template <eigen_dense Matrix>
  static typename Matrix::Scalar element_of(const Matrix&);
  template <class T, result_kind Kind>
  static T element_of(const stored_matrix<T, Kind>&);
  static index_t element_of(const std::vector<index_t>&);
  static double element_of(const auto&);

  template <class Value>
  static void read(const setting_map& settings, const char* noun, const std::string& name, Value& value) {
    const auto found = settings.find(name);
    require(found != settings.end(), "the ", noun, " \"", name, "\" is missing");
    require(from_setting(found->second, value), "the ", noun, " \"", name,
            "\" has a value that it cannot take");
  }

  template <eigen_dense Matrix>
  static void fill(Matrix& values, const tensor_values<typename Matrix::Scalar>& rows) {
    values = rows;
  }

  template <class T, result_kind Kind>
  static void fill(stored_matrix<T, Kind>& values, const tensor_values<T>& rows) {
    values = {rows.rows(), rows.cols(), eigen_allocator{}};
    for_each_stored(values.ref(), [&](index_t row, index_t col) { values.ref()(row, col) = rows(row, col); });
  }
  static void fill(double& value, const tensor_values<double>& rows) { value = rows(0, 0); }

  template <class T>
  static void fill(std::vector<T>& values, const tensor_values<T>& rows) {
    values.assign(rows.data(), rows.data() + rows.size());
  }

  static void fill(std::vector<column_map>& maps, const tensor_values<double>& rows) {
    maps.clear();
    for (index_t i = 0; i < rows.rows(); ++i)
      maps.push_back({rows(i, 0), rows(i, 1), rows(i, 2), rows(i, 3)});
  }

  void fill(buffer<double>& values, const tensor_values<double>& rows) const {
    const auto k = local_executor(backend_);
    values = lasting_buffer<double>(k, rows.rows(), rows.cols());
    send(k, rows, values.ref());
  }

  template <class T, any_executor K>
  static void send(const K& k, const tensor_values<T>& rows, const matrix_ref<T>& resident) {
    if (resident.empty()) return;
    copy_matrix(k, eigen_ref(rows), resident);
    k.finish();
  }

  const model_record& record_;
  const Backend& backend_;
};

/// An option is a setting, unless an overload makes it a tensor.
template <class File, class Value>
void transfer_option(File& file, const std::string& name, Value& value) {
  file.option(name, value);
}

void transfer_options(auto& file, auto& options) {
  for_each_option(options, [&]<class... Rules>(const char* name, auto& value, const Rules&... /*rules*/) {
    const bool is_optional = (std::same_as<Rules, may_be_unsaved> || ...);
    if (!is_optional || file.has_option(name)) transfer_option(file, name, value);
  });
}

void transfer_maps(auto& file, const char* name, auto& maps, index_t count) {
  file.tensor(name, maps, {count, map_terms_saved}, allowed_values::infinite_too);
}

/// Saves and restores a facade by its `Layout`, which has:
///   `kind`, the name in the file;
///   `transfer(file, options, model)`, for a writer or a reader;
///   `inputs(model)`, the number of columns that it takes.
template <class Facade, class T, class Layout = saved_layout<Facade>>
struct facade_layout {
  static constexpr std::string_view scalar = saved_scalar<T>();

  static model_record record_of(const Facade& facade) {
    const model_of<Facade>& model = facade_access::model(facade);
    model_record record{std::string{Layout::kind}, std::string{scalar}, Layout::inputs(model)};
    model_writer file(record, facade.backend());
    auto options = facade.options();
    transfer_options(file, options);
    Layout::transfer(file, options, model);
    return record;
  }

  static Facade restore(const model_record& record, const backend_of<Facade>& backend) {
    model_reader file(record, backend);
    std::remove_cvref_t<decltype(std::declval<Facade>().options())> options;
    transfer_options(file, options);
    Facade facade(options, backend);
    model_of<Facade> model{};
    Layout::transfer(file, options, model);
    require(Layout::inputs(model) == record.inputs, "it claims ", record.inputs,
            " inputs, but its model takes ", Layout::inputs(model));
    facade_access::set_model(facade, std::move(model));
    return facade;
  }
};

}  // namespace paraxis::detail
