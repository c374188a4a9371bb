#pragma once

#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <concepts>
#include <paraxis/io/model.hpp>
#include <vector>

#include "call.hpp"
#include "result.hpp"

// Options travel as dictionaries, with the names and values that saved models have.
namespace paraxis::python {

template <class Value>
void read_option(const char* name, nb::handle given, Value& value) {
  detail::setting setting;
  if (!nb::try_cast(given, setting, false) || !detail::from_setting(setting, value))
    throw invalid_input(detail::concat(name, " cannot be ", nb::repr(given).c_str()));
}

inline void read_option(const char* /*name*/, nb::handle given, std::vector<double>& values) {
  values = nb::cast<std::vector<double>>(given);
}

template <class Value>
concept matrix_option = std::same_as<Value, starting_centroids> || std::same_as<Value, metric_matrix>;

template <matrix_option Matrix>
void read_option(const char* /*name*/, nb::handle given, Matrix& matrix) {
  matrix = Matrix(nb::cast<const table&>(given).dense<double>());
}

template <class Value>
nb::object shown_option(const Value& value) {
  return nb::cast(detail::to_setting(value));
}

inline nb::object shown_option(const std::vector<double>& values) {
  return nb::cast(values);
}

template <matrix_option Matrix>
nb::object shown_option(const Matrix& matrix) {
  if (!matrix) return nb::none();
  const auto given = matrix.values();
  const detail::stored_matrix<double> turned(given.cols(), given.rows());
  std::copy_n(given.data(), given.rows() * given.cols(), turned.ref().data);
  return nb::cast(exported(result(turned).transposed()));
}

template <class Options>
Options options_from(const nb::dict& given) {
  Options options;
  options.progress = released_gil::watch;
  std::size_t used = 0;
  detail::for_each_option(options, [&](const char* name, auto& value, const auto&... /*rules*/) {
    if (PyObject* item = used < given.size() ? PyDict_GetItemString(given.ptr(), name) : nullptr) {
      read_option(name, item, value);
      ++used;
    }
  });
  if (used < given.size())
    throw invalid_input(detail::concat("not all of these options exist: ", nb::repr(given).c_str()));
  return options;
}

template <class Options>
nb::dict shown_options(const Options& options) {
  nb::dict shown;
  detail::for_each_option(options, [&](const char* name, const auto& value, const auto&... /*rules*/) {
    shown[name] = shown_option(value);
  });
  return shown;
}

}  // namespace paraxis::python
