#pragma once

#include <Eigen/Core>
#include <paraxis/io/table.hpp>
#include <string>
#include <vector>

#include "selection.hpp"

// What `--missing` does, for float and double. What they change is added to the selection's `changes`.
namespace cli {

inline constexpr const char* infinite_cell_advice =
    "the value is infinite; correct it, or leave it out with --drop or --drop-rows";

/// Weighted, over the rows of `part`.
double mean_of_present(const Eigen::VectorXd& column, const selection& part, const std::string& name);

Eigen::MatrixXd filled_with(const Eigen::MatrixXd& values, const Eigen::VectorXd& means);

/// Each variable's weighted mean over the cells that it has, and their weight. The pieces of one table add
/// up.
struct column_means {
  std::vector<double> means;
  std::vector<double> weights{};

  static column_means none(index_t variables) {
    return {std::vector<double>(variables), std::vector<double>(variables)};
  }
  void add(const column_means& other);
  /// Refuses a variable that has no mean.
  void require_all(const selection& part) const;
};

template <class T>
column_means present_means(const selection& part);

/// Removes the rows that have a missing cell from `part`, and returns the values of the rest.
template <class T>
paraxis::io::shared_matrix<T> drop_incomplete_rows(selection& part);

/// Each variable's weighted mean, over the cells that it has.
template <class T>
std::vector<double> means_of(const selection& part);

/// The values, with each missing cell replaced by its column's mean: a model's if any are given.
template <class T>
paraxis::io::shared_matrix<T> fill_with_means(selection& part, const std::vector<double>& given = {});

/// The values of a sparse table, after the rule. `given` is as above.
template <class T>
paraxis::io::shared_sparse<T> complete_sparse(selection& part, missing_rule rule,
                                              const std::vector<double>& given);

}  // namespace cli
