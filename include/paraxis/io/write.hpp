#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <ios>
#include <span>
#include <string>

#include "paraxis/data/view.hpp"

namespace paraxis::io {

/// Writes int, float or double values as CSV, with numbers that read back exactly. Either list of names may
/// be empty. A name that a spreadsheet would run as a formula gets an apostrophe in front. A failed write
/// shows in the stream's state. A further call without column names adds rows to the same table.
template <class T>
void write_csv(std::ostream& output, matrix_view<const T, host_space> values,
               std::span<const std::string> column_names = {}, std::span<const std::string> row_names = {});

/// Writes int, float, double or `std::complex` values as a NumPy array, in the view's storage order.
/// A failed write shows in the stream's state.
template <class T>
void write_npy(std::ostream& output, matrix_view<const T, host_space> values);

/// Writes a row-major NumPy array of the same types, a few rows at a time. The stream must be one that can
/// seek, and outlive the writer. A failed write shows in its state.
template <class T>
class npy_writer {
 public:
  /// Starts an array of `cols` columns. The stream must be able to seek, and outlive the writer.
  npy_writer(std::ostream& output, index_t cols);

  /// The view may be in either order.
  void write(matrix_view<const T, host_space> rows);

  /// Puts the number of rows into the header, which until then says 0.
  void finish();

 private:
  std::ostream* output_;
  std::streampos start_;
  index_t rows_ = 0;
  index_t cols_;
};

}  // namespace paraxis::io

PARAXIS_END_HEADER
