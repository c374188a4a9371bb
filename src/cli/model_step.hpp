#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <paraxis/cmace.hpp>
#include <paraxis/io/image.hpp>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "any_matrix.hpp"
#include "words.hpp"

namespace cli {

/// Each row's nearest centroids, a column for each.
struct nearest_results {
  shared_matrix<int> labels;
  any_matrix distances;
};

/// For each of some rows, a label, a row of numbers, or its nearest centroids.
using row_results = std::variant<std::vector<int>, any_matrix, nearest_results>;

/// Slides a filter over a scene.
using scene_searcher = std::function<paraxis::search_result<double>(const paraxis::io::grey_image&,
                                                                    const paraxis::search_options&)>;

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
  /// For k-means: the step that gives each row so many nearest centroids instead.
  std::function<model_step(index_t)> nearest{};
  /// As `map`, if the model takes sparse rows.
  std::function<row_results(const any_sparse&)> map_sparse{};
  /// For one filter that knows its `shape`.
  scene_searcher search{};
};

/// Turns `use`, which takes a view of `T` and returns an Eigen matrix, into a step's `map` or `map_sparse`.
template <class T, template <class> class Matrix = shared_matrix, class Use>
auto mapping(Use use) {
  return [use = std::move(use)](const auto& rows) -> row_results {
    auto results = use(std::get<Matrix<T>>(rows).view);
    if constexpr (std::same_as<decltype(results), nearest_results>) {
      return results;
    } else if constexpr (std::same_as<typename decltype(results)::Scalar, int>) {
      return std::vector<int>(results.begin(), results.end());
    } else {
      return any_matrix(keep(std::move(results)));
    }
  };
}

/// A step whose `use` takes dense and sparse views alike.
template <class T, class Use>
model_step step_for_any_rows(const Use& use, const std::vector<std::string>& headings) {
  return {.map = mapping<T>(use), .headings = headings, .map_sparse = mapping<T, shared_sparse>(use)};
}

}  // namespace cli
