#include "missing.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <memory>
#include <paraxis/backend/serial.hpp>
#include <paraxis/primitives/column_moments.hpp>

#include "as_eigen.hpp"
#include "console.hpp"

namespace cli {
namespace {

using paraxis::io::shared_matrix;

/// In storage order, which is several times quicker on a large array.
template <class View>
index_t count_missing(const View& view) {
  const bool by_rows = view.order() == paraxis::row_major;
  index_t count = 0;
  for (index_t line = 0; line < (by_rows ? view.rows() : view.cols()); ++line) {
    const auto* start = view.data() + line * view.stride();
    count += std::count_if(start, start + (by_rows ? view.cols() : view.rows()),
                           [](auto x) { return std::isnan(x); });
  }
  return count;
}

/// The library skips rows of weight 0, whatever they hold.
double mean_of_finite(const Eigen::VectorXd& column, const Eigen::VectorXd& weights,
                      const std::string& name) {
  const Eigen::VectorXd usable = column.array().isFinite().select(weights, 0);
  if (usable.maxCoeff() == 0)
    refuse("--missing mean: column ", quote(name), " has no value in the rows in use");
  return paraxis::reduce_columns(paraxis::serial_backend{}, column, usable).mean()[0];
}

}  // namespace

template <class T>
shared_matrix<T> drop_incomplete_rows(selection& part) {
  shared_matrix<T> values = part.values<T>();
  const auto table = as_eigen(values);
  const index_t removed =
      part.remove_rows("--missing drop", [&](index_t row) { return table.row(row).hasNaN(); });
  if (removed == 0) return values;
  print_note(sentence("left out ", count_of(removed, "row"), " with missing cells"));
  values.owner.reset();  // Spares holding two copies.
  return part.values<T>();
}

template <class T>
shared_matrix<T> fill_with_means(const selection& part) {
  shared_matrix<T> values = part.values<T>();
  const auto table = as_eigen(values);
  const index_t missing = count_missing(values.view);
  if (missing == 0) return values;

  Eigen::VectorXd weights = Eigen::VectorXd::Ones(table.rows());
  if (const auto given = part.weights()) weights = as_eigen(*given);
  const std::vector<std::string> names = part.variable_names();
  const auto filled = std::make_shared<Eigen::MatrixX<T>>(table);
  for (index_t variable = 0; variable < table.cols(); ++variable) {
    auto column = filled->col(variable);
    if (!column.hasNaN()) continue;
    const double mean = mean_of_finite(column.template cast<double>(), weights, names[variable]);
    column = column.array().isNaN().select(static_cast<T>(mean), column);
  }
  print_note(sentence("filled ", count_of(missing, "missing cell"), " with the column's mean"));
  return {paraxis::host_view<const T>(filled->data(), table.rows(), table.cols(), paraxis::column_major),
          filled};
}

template shared_matrix<float> drop_incomplete_rows(selection&);
template shared_matrix<double> drop_incomplete_rows(selection&);
template shared_matrix<float> fill_with_means(const selection&);
template shared_matrix<double> fill_with_means(const selection&);

}  // namespace cli
