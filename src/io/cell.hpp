#pragma once

#include <optional>
#include <string_view>

#include "paraxis/io/message.hpp"

namespace paraxis::detail {

struct number_format {
  char decimal = '.';
  bool grouped = false;  ///< Whether marks between thousands are allowed, as in 1,234.5 or 1 234,5.
};

/// Without the spaces, no-break spaces, NULs and end marks that exports pad cells with.
std::string_view trim(std::string_view cell);

/// The same, but spaces at its ends show that the cell was quoted, and stay.
std::string_view without_padding(std::string_view cell);

/// The value, if the whole cell is a number in that format.
std::optional<double> parse_number(std::string_view cell, number_format format);

/// The value in the first format that fits, for use before the table's own is known.
std::optional<double> parse_any_number(std::string_view cell);

/// Empty, or one of the usual spellings such as NA.
bool is_missing(std::string_view cell);

/// Whether the cell is an integer that `value`, its nearest double, is not.
bool is_rounded_integer(std::string_view cell, double value);

/// `is_missing` among text, where "none", "-" and sodium's "Na" are likelier to name a class.
bool is_missing_label(std::string_view cell);

/// A number in any format, perhaps with a unit, a currency or brackets: meant as a value, not as a label.
bool resembles_number(std::string_view cell);

/// Numbers with spaces between them: neighbouring cells that the separator did not split.
bool holds_several_numbers(std::string_view cell);

/// Why `parse_number` refused the cell, as the end of a sentence about it.
io::message explain_bad_number(std::string_view cell, number_format format);

/// The same where no option can change the format.
io::message explain_bad_plain_number(std::string_view cell);

}  // namespace paraxis::detail
