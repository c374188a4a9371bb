#pragma once

#include <paraxis/io/table.hpp>

#include "selection.hpp"

// What `--missing` does, for float and double. Each prints a note if it changes anything.
namespace cli {

/// Removes the rows that have a missing cell from `part`, and returns the values of the rest.
template <class T>
paraxis::io::shared_matrix<T> drop_incomplete_rows(selection& part);

/// The values, with each missing cell replaced by its column's weighted mean.
template <class T>
paraxis::io::shared_matrix<T> fill_with_means(const selection& part);

}  // namespace cli
