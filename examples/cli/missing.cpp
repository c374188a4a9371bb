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

/// Such a row is more often a footnote than an observation.
template <class Table>
void warn_of_empty_rows(const Table& table, const selection& part) {
  std::vector<index_t> rows;
  for (index_t row = 0; table.cols() > 1 && row < table.rows(); ++row) {
    if (table.row(row).array().isNaN().all()) rows.push_back(row);
  }
  if (rows.empty()) return;
  print_warning(sentence("made up ", count_of(std::ssize(rows), "whole row"), " of means: ",
                         some_of(part.names_of(rows)), "; leave out a heading or footnote with --drop-rows"));
}

}  // namespace

/// The library skips rows of weight 0, whatever they hold.
double mean_of_finite(const Eigen::VectorXd& column, const selection& part, const std::string& name) {
  Eigen::VectorXd weights = Eigen::VectorXd::Ones(column.size());
  if (const auto given = part.weights()) weights = as_eigen(*given);
  weights = column.array().isFinite().select(weights, 0);
  if (weights.maxCoeff() == 0)
    refuse("--missing mean: column ", quote(name), " has no value in the rows in use");
  return paraxis::reduce_columns(paraxis::serial_backend{}, column, weights).mean()[0];
}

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
std::vector<double> means_of(const selection& part) {
  const shared_matrix<T> values = part.values<T>();
  std::vector<double> means;
  for (const std::string& name : part.variable_names())
    means.push_back(
        mean_of_finite(as_eigen(values).col(std::ssize(means)).template cast<double>(), part, name));
  return means;
}

template <class T>
shared_matrix<T> fill_with_means(const selection& part, const std::vector<double>& given) {
  shared_matrix<T> values = part.values<T>();
  const auto table = as_eigen(values);
  const index_t missing = count_missing(values.view);
  if (missing == 0) return values;

  warn_of_empty_rows(table, part);
  const std::vector<std::string> names = part.variable_names();
  const auto filled = std::make_shared<Eigen::MatrixX<T>>(table);
  for (index_t variable = 0; variable < table.cols(); ++variable) {
    auto column = filled->col(variable);
    if (!column.hasNaN()) continue;
    const double mean = given.empty() ? mean_of_finite(column.template cast<double>(), part, names[variable])
                                      : given[variable];
    column = column.array().isNaN().select(static_cast<T>(mean), column);
  }
  print_note(sentence("filled ", count_of(missing, "missing cell"), " with the column's mean",
                      given.empty() ? "" : " in the fit"));
  return {paraxis::host_view<const T>(filled->data(), table.rows(), table.cols(), paraxis::column_major),
          filled};
}

template shared_matrix<float> drop_incomplete_rows(selection&);
template shared_matrix<double> drop_incomplete_rows(selection&);
template std::vector<double> means_of<float>(const selection&);
template std::vector<double> means_of<double>(const selection&);
template shared_matrix<float> fill_with_means(const selection&, const std::vector<double>&);
template shared_matrix<double> fill_with_means(const selection&, const std::vector<double>&);

}  // namespace cli
