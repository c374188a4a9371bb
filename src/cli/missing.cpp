#include "missing.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <numeric>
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
void count_empty_rows(selection& part, const std::function<bool(index_t)>& is_empty) {
  row_changes& changes = part.changes();
  for (index_t row = 0; part.variables() > 1 && row < part.rows(); ++row) {
    if (is_empty(row) && ++changes.made_up_rows <= row_changes::most_names)
      changes.made_up_names.push_back(part.names_of({row}).front());
  }
}

index_t drop_rows_with_gaps(selection& part, const std::function<bool(index_t)>& has_gap) {
  return part.remove_rows("--missing drop", has_gap, "with missing cells");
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

template <class T>
column_means means_in(const shared_sparse<T>& values, const selection& part) {
  const auto given = part.weights();
  const auto weight_of = [&](index_t row) { return given ? given->view(row, 0) : 1.0; };
  double total = 0;
  for (index_t row = 0; row < part.rows(); ++row) total += weight_of(row);
  column_means found = column_means::none(part.variables());
  std::vector<double> absent(part.variables());
  values.for_each([&](index_t row, index_t col, T value) {
    if (weight_of(row) == 0) return;
    if (std::isinf(value)) refuse(part.locate(row, col), ": ", infinite_cell_advice);
    if (std::isnan(value)) {
      absent[col] += weight_of(row);
    } else {
      found.means[col] += weight_of(row) / total * value;
    }
  });
  for (index_t col = 0; col < part.variables(); ++col) {
    found.weights[col] = total - absent[col];
    if (found.weights[col] > 0) found.means[col] *= total / found.weights[col];
  }
  return found;
}

template <class T>
shared_sparse<T> filled_sparse(const shared_sparse<T>& values, const std::vector<double>& means) {
  const auto kept = std::make_shared<std::pair<shared_sparse<T>, std::vector<T>>>(values, std::vector<T>());
  std::vector<T>& filled = kept->second;
  values.for_each([&](index_t /*row*/, index_t col, T value) {
    filled.push_back(std::isnan(value) ? static_cast<T>(means[col]) : value);
  });
  const auto view = paraxis::host_csr(filled.data(), values.indices.data(), values.offsets.data(),
                                      values.rows(), values.cols(), std::ssize(filled));
  return {view.sharing(kept), filled, values.indices, values.offsets};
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
  return part.is_sparse() ? means_in(part.sparse_values<T>(), part) : means_in(part.values<T>(), part);
}

template <class T>
shared_matrix<T> drop_incomplete_rows(selection& part) {
  shared_matrix<T> values = part.values<T>();
  const auto table = as_eigen(values);
  if (drop_rows_with_gaps(part, [&](index_t row) { return table.row(row).hasNaN(); }) == 0) return values;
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

  count_empty_rows(part, [&](index_t row) { return table.row(row).array().isNaN().all(); });
  const column_means found = given.empty() ? means_in(values, part) : column_means{given};
  found.require_all(part);
  const auto filled = std::make_shared<const Eigen::MatrixX<T>>(paraxis::fill_missing(
      reading_backend, values.view, Eigen::VectorXd::Map(found.means.data(), table.cols())));
  part.changes().filled_cells += missing;
  return share(*filled, filled);
}

template <class T>
shared_sparse<T> complete_sparse(selection& part, missing_rule rule, const std::vector<double>& given) {
  shared_sparse<T> values = part.sparse_values<T>();
  if (rule == missing_rule::refuse) return values;
  std::vector<index_t> gaps(part.rows());
  values.for_each([&](index_t row, index_t /*col*/, T value) { gaps[row] += std::isnan(value) ? 1 : 0; });
  const index_t missing = std::reduce(gaps.begin(), gaps.end());
  if (missing == 0) return values;
  if (rule == missing_rule::drop) {
    drop_rows_with_gaps(part, [&](index_t row) { return gaps[row] > 0; });
    return part.sparse_values<T>();
  }
  count_empty_rows(part, [&](index_t row) { return gaps[row] == part.variables(); });
  part.changes().filled_cells += missing;
  return filled_sparse(values, given.empty() ? means_of<T>(part) : given);
}

template shared_sparse<float> complete_sparse(selection&, missing_rule, const std::vector<double>&);
template shared_sparse<double> complete_sparse(selection&, missing_rule, const std::vector<double>&);
template shared_matrix<float> drop_incomplete_rows(selection&);
template shared_matrix<double> drop_incomplete_rows(selection&);
template column_means present_means<float>(const selection&);
template column_means present_means<double>(const selection&);
template std::vector<double> means_of<float>(const selection&);
template std::vector<double> means_of<double>(const selection&);
template shared_matrix<float> fill_with_means(selection&, const std::vector<double>&);
template shared_matrix<double> fill_with_means(selection&, const std::vector<double>&);

}  // namespace cli
