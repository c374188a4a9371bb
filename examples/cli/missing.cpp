#include "missing.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <memory>
#include <paraxis/backend/serial.hpp>
#include <paraxis/primitives/column_moments.hpp>
#include <tuple>
#include <utility>

#include "as_eigen.hpp"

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
void count_empty_rows(const Table& table, selection& part) {
  row_changes& changes = part.changes();
  for (index_t row = 0; table.cols() > 1 && row < table.rows(); ++row) {
    if (table.row(row).array().isNaN().all() && ++changes.made_up_rows <= row_changes::most_names)
      changes.made_up_names.push_back(part.names_of({row}).front());
  }
}

Eigen::VectorXd weights_of(const selection& part) {
  const auto given = part.weights();
  return given ? Eigen::VectorXd(as_eigen(*given)) : Eigen::VectorXd::Ones(part.rows());
}

/// The library skips rows of weight 0, whatever they hold.
std::pair<double, double> mean_and_weight(const Eigen::VectorXd& column, Eigen::VectorXd weights) {
  weights = column.array().isFinite().select(weights, 0);
  if (weights.isZero(0)) return {0, 0};
  const auto moments = paraxis::reduce_columns(paraxis::serial_backend{}, column, weights);
  return {moments.mean()[0], moments.weight()};
}

[[noreturn]] void refuse_without_mean(const std::string& name) {
  refuse("--missing mean: column ", quote(name), " has no value in the rows in use");
}

}  // namespace

double mean_of_finite(const Eigen::VectorXd& column, const selection& part, const std::string& name) {
  const auto [mean, weight] = mean_and_weight(column, weights_of(part));
  if (weight == 0) refuse_without_mean(name);
  return mean;
}

void column_means::add(const column_means& other) {
  for (std::size_t i = 0; i < means.size(); ++i) {
    std::tie(means[i], weights[i]) = mean_and_weight(Eigen::Vector2d(means[i], other.means[i]),
                                                     Eigen::Vector2d(weights[i], other.weights[i]));
  }
}

void column_means::require_all(const selection& part) const {
  const auto lacking = std::ranges::find(weights, 0);
  if (lacking != weights.end()) refuse_without_mean(part.variable_names()[lacking - weights.begin()]);
}

template <class T>
column_means finite_means(const selection& part) {
  const shared_matrix<T> values = part.values<T>();
  const Eigen::VectorXd weights = weights_of(part);
  column_means found(part.variables());
  for (index_t i = 0; i < part.variables(); ++i)
    std::tie(found.means[i], found.weights[i]) =
        mean_and_weight(as_eigen(values).col(i).template cast<double>(), weights);
  return found;
}

template <class T>
shared_matrix<T> drop_incomplete_rows(selection& part) {
  shared_matrix<T> values = part.values<T>();
  const auto table = as_eigen(values);
  const index_t removed = part.remove_rows(
      "--missing drop", [&](index_t row) { return table.row(row).hasNaN(); }, "with missing cells");
  if (removed == 0) return values;
  values.owner.reset();  // Spares holding two copies.
  return part.values<T>();
}

template <class T>
std::vector<double> means_of(const selection& part) {
  const column_means found = finite_means<T>(part);
  found.require_all(part);
  return found.means;
}

template <class T>
shared_matrix<T> fill_with_means(selection& part, const std::vector<double>& given) {
  shared_matrix<T> values = part.values<T>();
  const auto table = as_eigen(values);
  const index_t missing = count_missing(values.view);
  if (missing == 0) return values;

  count_empty_rows(table, part);
  const std::vector<std::string> names = part.variable_names();
  const auto filled = std::make_shared<Eigen::MatrixX<T>>(table);
  for (index_t variable = 0; variable < table.cols(); ++variable) {
    auto column = filled->col(variable);
    if (!column.hasNaN()) continue;
    const double mean = given.empty() ? mean_of_finite(column.template cast<double>(), part, names[variable])
                                      : given[variable];
    column = column.array().isNaN().select(static_cast<T>(mean), column);
  }
  part.changes().filled_cells += missing;
  return {paraxis::host_view<const T>(filled->data(), table.rows(), table.cols(), paraxis::column_major),
          filled};
}

template shared_matrix<float> drop_incomplete_rows(selection&);
template shared_matrix<double> drop_incomplete_rows(selection&);
template column_means finite_means<float>(const selection&);
template column_means finite_means<double>(const selection&);
template std::vector<double> means_of<float>(const selection&);
template std::vector<double> means_of<double>(const selection&);
template shared_matrix<float> fill_with_means(selection&, const std::vector<double>&);
template shared_matrix<double> fill_with_means(selection&, const std::vector<double>&);

}  // namespace cli
