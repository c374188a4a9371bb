#include "missing.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <memory>
#include <paraxis/paraxis.hpp>
#include <utility>

#include "any_matrix.hpp"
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

paraxis::row_weights weights_of(const selection& part) {
  const auto given = part.weights();
  return given ? given->view : paraxis::row_weights();
}

/// Filling is part of reading, whichever back end fits the table.
constexpr paraxis::serial_backend reading_backend;

template <class T>
column_means means_in(const shared_matrix<T>& values, const selection& part) try {
  const auto found = paraxis::present_means(reading_backend, values.view, weights_of(part));
  return {widen(found.means), widen(found.weights)};
} catch (const paraxis::non_finite_value& fault) {
  refuse(part.locate(fault.row(), fault.column()), ": ", infinite_cell_advice);
}

[[noreturn]] void refuse_without_mean(const std::string& name) {
  refuse("--missing mean: column ", quote(name), " has no value in the rows in use");
}

}  // namespace

double mean_of_present(const Eigen::VectorXd& column, const selection& part, const std::string& name) {
  const auto found = paraxis::present_means(reading_backend, column, weights_of(part));
  if (found.weights[0] == 0) refuse_without_mean(name);
  return found.means[0];
}

Eigen::MatrixXd filled_with(const Eigen::MatrixXd& values, const Eigen::VectorXd& means) {
  return paraxis::fill_missing(reading_backend, values, means);
}

void column_means::add(const column_means& other) {
  for (std::size_t i = 0; i < means.size(); ++i) {
    if (other.weights[i] == 0) continue;
    weights[i] += other.weights[i];
    means[i] = std::lerp(means[i], other.means[i], other.weights[i] / weights[i]);
  }
}

void column_means::require_all(const selection& part) const {
  const auto lacking = std::ranges::find(weights, 0);
  if (lacking != weights.end()) refuse_without_mean(part.variable_names()[lacking - weights.begin()]);
}

template <class T>
column_means present_means(const selection& part) {
  return means_in(part.values<T>(), part);
}

template <class T>
shared_matrix<T> drop_incomplete_rows(selection& part) {
  shared_matrix<T> values = part.values<T>();
  const auto table = as_eigen(values);
  const index_t removed = part.remove_rows(
      "--missing drop", [&](index_t row) { return table.row(row).hasNaN(); }, "with missing cells");
  if (removed == 0) return values;
  values = {{nullptr, 0, 0, paraxis::row_major}, nullptr};  // Spares holding two copies.
  return part.values<T>();
}

template <class T>
std::vector<double> means_of(const selection& part) {
  const column_means found = present_means<T>(part);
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
  const column_means found = given.empty() ? means_in(values, part) : column_means{given};
  found.require_all(part);
  const auto filled = std::make_shared<const Eigen::MatrixX<T>>(paraxis::fill_missing(
      reading_backend, values.view, Eigen::VectorXd::Map(found.means.data(), table.cols())));
  part.changes().filled_cells += missing;
  return share(*filled, filled);
}

template shared_matrix<float> drop_incomplete_rows(selection&);
template shared_matrix<double> drop_incomplete_rows(selection&);
template column_means present_means<float>(const selection&);
template column_means present_means<double>(const selection&);
template std::vector<double> means_of<float>(const selection&);
template std::vector<double> means_of<double>(const selection&);
template shared_matrix<float> fill_with_means(selection&, const std::vector<double>&);
template shared_matrix<double> fill_with_means(selection&, const std::vector<double>&);

}  // namespace cli
