#pragma once

#include <iosfwd>
#include <span>
#include <string>

#include "paraxis/core/view.hpp"

namespace paraxis::io {

/// Writes int, float or double values as CSV, with numbers that read back exactly. Either list of names may
/// be empty. A name that a spreadsheet would run as a formula gets an apostrophe in front. A failed write
/// shows in the stream's state.
template <class T>
void write_csv(std::ostream& output, matrix_view<const T, host_space> values,
               std::span<const std::string> column_names = {}, std::span<const std::string> row_names = {});

/// Writes int, float, double or `std::complex` values as a NumPy array, in the view's storage order.
/// A failed write shows in the stream's state.
template <class T>
void write_npy(std::ostream& output, matrix_view<const T, host_space> values);

}  // namespace paraxis::io
