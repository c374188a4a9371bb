#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <paraxis/io/image.hpp>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "any_matrix.hpp"

namespace cli {

/// For each of some rows, a label or a row of numbers.
using row_results = std::variant<std::vector<int>, any_matrix>;

/// A loaded model, free of its scalar type and back end.
struct model_step {
  /// Takes any piece of a table, in the model's precision.
  std::function<row_results(const any_matrix&)> map;
  /// For the results' columns. Empty if they are still the input's.
  std::vector<std::string> headings{};
  /// Of the rows that it was fitted to, if it has them.
  std::vector<double> means{};
  /// Of the images that it takes, if it says.
  std::optional<paraxis::image_shape> shape{};
};

/// Turns `use`, which takes a view of `T` and returns an Eigen matrix, into a step's `map`.
template <class T, class Use>
auto mapping(Use use) {
  return [use = std::move(use)](const any_matrix& rows) -> row_results {
    auto results = use(std::get<shared_matrix<T>>(rows).view);
    if constexpr (std::same_as<typename decltype(results)::Scalar, int>) {
      return std::vector<int>(results.begin(), results.end());
    } else {
      const auto kept = std::make_shared<const decltype(results)>(std::move(results));
      return any_matrix(share(*kept, kept));
    }
  };
}

}  // namespace cli
