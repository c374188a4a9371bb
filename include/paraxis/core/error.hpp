#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>

#include "paraxis/core/index.hpp"

namespace paraxis {

namespace detail {

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

inline std::string describe_bytes(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  std::ostringstream text;
  text.precision(3);
  text << bytes << ' ' << units[unit];
  return text.str();
}

}  // namespace detail

/// The base of everything that paraxis throws.
class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Data or options that the call cannot accept.
class invalid_input : public error {
 public:
  using error::error;
};

/// Data that is wrong at one entry. Rows and columns count from 0.
class invalid_entry : public invalid_input {
 public:
  invalid_entry(index_t row, index_t column, const std::string& message, const std::string& advice = "")
      : invalid_input(message + " (counting from 0)" + advice), row_(row), column_(column) {}

  /// The entry's row.
  [[nodiscard]] index_t row() const noexcept { return row_; }
  /// The entry's column.
  [[nodiscard]] index_t column() const noexcept { return column_; }

 private:
  index_t row_;
  index_t column_;
};

/// A NaN or an infinity in the data.
class non_finite_value : public invalid_entry {
 public:
  non_finite_value(index_t row, index_t column)
      : invalid_entry(row, column, detail::concat("NaN or infinity at row ", row, ", column ", column)) {}
};

/// A matrix that should be symmetric or Hermitian. The entry is the one furthest from it.
class asymmetric_matrix : public invalid_entry {
 public:
  asymmetric_matrix(index_t row, index_t column, const std::string& property)
      : invalid_entry(row, column,
                      detail::concat("the matrix is not ", property, ": entry (", row, ", ", column,
                                     ") does not match entry (", column, ", ", row, ")"),
                      "; if rounding is the cause, pass (a + a.adjoint()) / 2, or read one triangle") {}
};

/// More clusters were asked for than the table has distinct rows of positive weight.
class too_few_distinct_rows : public invalid_input {
 public:
  too_few_distinct_rows(index_t clusters, index_t rows, bool may_be_fewer = false)
      : invalid_input(detail::concat(clusters, " clusters need as many distinct rows, but the table has ",
                                     may_be_fewer ? "at most " : "only ", rows)),
        rows_(rows) {}

  /// The table has at most this many distinct rows.
  [[nodiscard]] index_t rows() const noexcept { return rows_; }

 private:
  index_t rows_;
};

/// A training image whose target no filter can meet. Images count from 0.
class conflicting_images : public invalid_input {
 public:
  /// With no `other`, the image is all zeros.
  conflicting_images(index_t image, std::optional<index_t> other)
      : invalid_input(
            other ? detail::concat("training image ", image, " repeats image ", *other,
                                   " (counting from 0), or follows from it and others, but its target "
                                   "does not; leave one out, or set a regularization")
                  : detail::concat("training image ", image,
                                   " (counting from 0) is blank, so it can only score 0")),
        image_(image),
        other_(other) {}

  /// The image whose target cannot be met.
  [[nodiscard]] index_t image() const noexcept { return image_; }
  /// An earlier image that it repeats or follows from. Empty if the image is all zeros.
  [[nodiscard]] std::optional<index_t> other() const noexcept { return other_; }

 private:
  index_t image_;
  std::optional<index_t> other_;
};

/// A result was asked for before any `fit` or `compute`.
class not_fitted : public error {
 public:
  using error::error;
};

/// An iteration reached its cap.
class not_converged : public error {
 public:
  using error::error;
};

/// The progress callback asked to stop.
class cancelled : public error {
 public:
  cancelled() : error("cancelled by the progress callback") {}
};

/// The back end cannot run: no GPU, an instruction set that the processor lacks, or a library's failure.
class backend_error : public error {
 public:
  using error::error;
};

/// An allocation that cannot be met.
class out_of_memory : public error {
 public:
  /// `memory` says which one ran short: "host" or "GPU".
  out_of_memory(double bytes_needed, const std::string& memory)
      : error("out of " + memory + " memory: " + detail::describe_bytes(bytes_needed) + " needed"),
        bytes_needed_(bytes_needed) {}

  /// For a shortage inside another library, which does not say how much it wanted.
  out_of_memory(const std::string& memory, const std::string& failure)
      : error("out of " + memory + " memory: " + failure), bytes_needed_(0) {}

  /// How much was wanted, or 0 if that is not known. A double, since an impossible size may not fit in 64
  /// bits.
  [[nodiscard]] double bytes_needed() const noexcept { return bytes_needed_; }

 private:
  double bytes_needed_;
};

namespace detail {

/// A column whose sum could overflow. A batch tells this fault of one table from those of its options.
class too_large_to_sum : public invalid_input {
 public:
  explicit too_large_to_sum(index_t column)
      : invalid_input(
            concat("the values of column ", column, " (counting from 0) are too large to sum in double")) {}
};

template <class... Parts>
void require(bool holds, const Parts&... message) {
  if (!holds) throw invalid_input(concat(message...));
}

}  // namespace detail
}  // namespace paraxis
