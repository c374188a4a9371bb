#include "paraxis/io/write.hpp"

#include <csv.h>

#include <array>
#include <bit>
#include <charconv>
#include <complex>
#include <ostream>
#include <type_traits>
#include <vector>

#include "cell.hpp"
#include "npy.hpp"
#include "text.hpp"

namespace paraxis::io {
namespace {

/// Quotes do not stop a spreadsheet from running a cell; an apostrophe does.
bool runs_as_formula(std::string_view name) {
  return name.find_first_of("=+-@\t\r") == 0 && !detail::parse_number(name, {});
}

void append_name(std::string& line, const std::string& name) {
  const std::string text = runs_as_formula(name) ? "'" + name : name;
  const std::size_t start = line.size();
  const std::size_t length = csv_write(nullptr, 0, text.data(), text.size());
  line.resize(start + length);
  csv_write(&line[start], length, text.data(), text.size());
}

template <class T>
void append_number(std::string& line, T value) {
  std::array<char, 32> digits{};
  line.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
}

template <class T>
char npy_kind() {
  if (std::is_integral_v<T>) return 'i';
  return std::is_floating_point_v<T> ? 'f' : 'c';
}

template <class T>
void write_npy_header(std::ostream& output, index_t rows, index_t cols, storage_order order) {
  std::string header = std::string("{'descr': '") + (std::endian::native == std::endian::little ? '<' : '>') +
                       npy_kind<T>() + std::to_string(sizeof(T)) +
                       "', 'fortran_order': " + (order == row_major ? "False" : "True") + ", 'shape': (" +
                       std::to_string(rows) + ", " + std::to_string(cols) + "), }";
  // The format wants the data at a multiple of 64 bytes; 128 holds any two dimensions.
  constexpr std::array<char, 4> version_and_length{1, 0, 118, 0};
  header.resize(117, ' ');
  output << detail::npy_magic;
  output.write(version_and_length.data(), version_and_length.size());
  output << header << '\n';
}

template <class T>
void write_as_stored(std::ostream& output, matrix_view<const T, host_space> values) {
  const bool by_rows = values.order() == row_major;
  const index_t lines = by_rows ? values.rows() : values.cols();
  const index_t line_bytes = (by_rows ? values.cols() : values.rows()) * index_t{sizeof(T)};
  for (index_t line = 0; line < lines && output; ++line) {
    output.write(reinterpret_cast<const char*>(values.data() + line * values.stride()), line_bytes);
  }
}

void check_names(std::span<const std::string> names, index_t count, const char* noun) {
  if (!names.empty() && std::ssize(names) != count) {
    detail::refuse(names.size(), " names for ", count, ' ', noun);
  }
}

}  // namespace

template <class T>
void write_csv(std::ostream& output, matrix_view<const T, host_space> values,
               std::span<const std::string> column_names, std::span<const std::string> row_names) {
  check_names(column_names, values.cols(), "columns");
  check_names(row_names, values.rows(), "rows");
  std::string line;
  for (const std::string& name : column_names) {
    if (!line.empty() || !row_names.empty()) line += ',';
    append_name(line, name);
  }
  if (!column_names.empty()) output << line << '\n';
  for (index_t row = 0; row < values.rows() && output; ++row) {
    line.clear();
    if (!row_names.empty()) append_name(line, row_names[static_cast<std::size_t>(row)]);
    for (index_t col = 0; col < values.cols(); ++col) {
      if (!line.empty()) line += ',';
      append_number(line, values(row, col));
    }
    output << line << '\n';
  }
}

template <class T>
void write_npy(std::ostream& output, matrix_view<const T, host_space> values) {
  write_npy_header<T>(output, values.rows(), values.cols(), values.order());
  write_as_stored(output, values);
}

template <class T>
npy_writer<T>::npy_writer(std::ostream& output, index_t cols)
    : output_(&output), start_(output.tellp()), cols_(cols) {
  if (output && start_ == -1) detail::refuse("a .npy file written in pieces needs a stream that can seek");
  write_npy_header<T>(output, 0, cols, row_major);
}

template <class T>
void npy_writer<T>::write(matrix_view<const T, host_space> rows) {
  if (rows.cols() != cols_)
    detail::refuse("rows of ", rows.cols(), " values for an array of ", cols_, " columns");
  rows_ += rows.rows();
  if (rows.order() == row_major || cols_ <= 1) return write_as_stored(*output_, rows);
  const index_t step = std::max<index_t>(16, (1 << 14) / cols_);
  std::vector<T> block(std::min(step, rows.rows()) * cols_);
  for (index_t first = 0; first < rows.rows() && *output_; first += step) {
    const index_t count = std::min(step, rows.rows() - first);
    for (index_t col = 0; col < cols_; ++col) {
      for (index_t row = 0; row < count; ++row) block[row * cols_ + col] = rows(first + row, col);
    }
    write_as_stored(*output_, host_view<const T>(block.data(), 1, count * cols_, row_major));
  }
}

template <class T>
void npy_writer<T>::finish() {
  const std::streampos end = output_->tellp();
  write_npy_header<T>(output_->seekp(start_), rows_, cols_, row_major);
  output_->seekp(end);
}

template class npy_writer<int>;
template class npy_writer<float>;
template class npy_writer<double>;
template class npy_writer<std::complex<float>>;
template class npy_writer<std::complex<double>>;

template void write_csv(std::ostream&, matrix_view<const float, host_space>, std::span<const std::string>,
                        std::span<const std::string>);
template void write_csv(std::ostream&, matrix_view<const double, host_space>, std::span<const std::string>,
                        std::span<const std::string>);
template void write_csv(std::ostream&, matrix_view<const int, host_space>, std::span<const std::string>,
                        std::span<const std::string>);
template void write_npy(std::ostream&, matrix_view<const int, host_space>);
template void write_npy(std::ostream&, matrix_view<const float, host_space>);
template void write_npy(std::ostream&, matrix_view<const double, host_space>);
template void write_npy(std::ostream&, matrix_view<const std::complex<float>, host_space>);
template void write_npy(std::ostream&, matrix_view<const std::complex<double>, host_space>);

}  // namespace paraxis::io
