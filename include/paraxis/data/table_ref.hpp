#pragma once

#include <concepts>
#include <cstdint>
#include <variant>

#include "paraxis/core/error.hpp"
#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/core/operator_ref.hpp"
#include "paraxis/core/sparse_ref.hpp"
#include "paraxis/core/widening_ref.hpp"
#include "paraxis/data/row_source.hpp"
#include "paraxis/data/row_weights.hpp"

namespace paraxis::detail {

/// How a table is stored. A new element type or format is one more alternative.
using table_storage =
    std::variant<matrix_ref<const double>, matrix_ref<const float>, matrix_ref<const std::uint8_t>,
                 const row_source<double>*, const row_source<float>*, matrix_ref<const std::int8_t>,
                 matrix_ref<const float16>, matrix_ref<const bfloat16>, sparse_ref<double>, sparse_ref<float>,
                 const operator_ref<double>*, const operator_ref<float>*>;

/// A user's table, as it enters the library. How it is stored is a value, and an entry point's template
/// argument is the type of its arithmetic. So a new kind of storage changes no entry point's signature.
struct table_ref {
  table_storage values;
  weights_ref weights{};

  /// Null unless it is a source of `T`.
  template <class T>
  [[nodiscard]] const row_source<T>* source() const {
    const auto* found = std::get_if<const row_source<T>*>(&values);
    return found != nullptr ? *found : nullptr;
  }

  /// Null unless it is a sparse matrix of `T`.
  template <class T>
  [[nodiscard]] const sparse_ref<T>* sparse() const {
    return std::get_if<sparse_ref<T>>(&values);
  }

  /// Null unless it is an operator on `T`.
  template <class T>
  [[nodiscard]] const operator_ref<T>* linear_operator() const {
    const auto* found = std::get_if<const operator_ref<T>*>(&values);
    return found != nullptr ? *found : nullptr;
  }

  /// For an algorithm that reads only a matrix of `T`.
  template <class T>
  [[nodiscard]] matrix_ref<const T> dense() const {
    const auto* found = std::get_if<matrix_ref<const T>>(&values);
    require(found != nullptr, "this call needs a dense matrix of its own scalar type");
    return *found;
  }

  /// For one that also reads a narrow matrix, as floats.
  template <class T>
  [[nodiscard]] widening_ref<T> widening() const {
    return std::visit(
        [&]<class Stored>(const Stored& stored) -> widening_ref<T> {
          if constexpr (std::convertible_to<Stored, widening_ref<T>>) {
            return stored;
          } else {
            return dense<T>();
          }
        },
        values);
  }

  /// For one that reads bytes, floats and doubles: calls `use(matrix_ref<const Stored>)`.
  template <class Use>
  auto with_dense(Use use) const {
    if (const auto* bytes = std::get_if<matrix_ref<const std::uint8_t>>(&values)) return use(*bytes);
    if (const auto* floats = std::get_if<matrix_ref<const float>>(&values)) return use(*floats);
    return use(dense<double>());
  }
};

template <class T>
table_ref stored_table(const widening_ref<T>& values, const weights_ref& weights) {
  return values.visit([&](const auto& stored) { return table_ref{stored, weights}; });
}

/// The output for per-row results: a matrix if the input is a matrix, and a sink if it is a source.
template <class T>
using row_output = std::variant<matrix_ref<T>, const row_sink<T>*>;

}  // namespace paraxis::detail
