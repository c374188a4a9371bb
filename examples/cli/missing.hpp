#pragma once

#include <Eigen/Core>
#include <paraxis/io/table.hpp>
#include <string>
#include <vector>

#include "selection.hpp"

// What `--missing` does, for float and double. Each prints a note if it changes anything.
namespace cli {

/// Weighted, over the rows of `part`.
double mean_of_finite(const Eigen::VectorXd& column, const selection& part, const std::string& name);

/// Removes the rows that have a missing cell from `part`, and returns the values of the rest.
template <class T>
paraxis::io::shared_matrix<T> drop_incomplete_rows(selection& part);

/// Each variable's weighted mean, over the cells that it has.
template <class T>
std::vector<double> means_of(const selection& part);

/// The values, with each missing cell replaced by its column's mean: a model's if any are given.
template <class T>
paraxis::io::shared_matrix<T> fill_with_means(const selection& part, const std::vector<double>& given = {});

}  // namespace cli
