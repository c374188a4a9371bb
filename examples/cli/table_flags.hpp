#pragma once

#include <optional>
#include <paraxis/io/read.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "command.hpp"

namespace cli {

enum class dtype { f32, f64 };
enum class missing_rule { refuse, drop, mean };

std::string_view name_of(dtype type);
std::string_view name_of(missing_rule rule);

/// From `--keep COLUMN=LOW:HIGH`.
struct value_range {
  std::string column;
  double low;
  double high;
};

/// What a command takes its file for.
enum class contents {
  observations,  ///< Real variables, of which an empty one can be left out.
  real_matrix,
  real_or_complex_matrix,
};

/// Which file to read, how, and which part of it to use.
struct table_settings {
  contents expected = contents::observations;
  std::string file;
  paraxis::io::read_options reading;
  std::optional<dtype> type;

  std::vector<std::string> columns;
  std::vector<std::string> drop;
  std::vector<std::string> drop_rows;
  std::vector<value_range> keep;
  std::optional<std::string> weights;
  std::optional<std::string> target;
  std::optional<std::string> truth;
  missing_rule missing = missing_rule::refuse;
};

flag_group reading_flags(table_settings& settings);
flag_group selection_flags(table_settings& settings);

}  // namespace cli
