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

/// From `COLUMN=LOW:HIGH`.
struct named_range {
  std::string column;
  paraxis::value_range range;
};

flag range_flag(const std::string& name, const std::string& help, std::vector<named_range>& target);

/// What a command takes its file for.
enum class contents {
  observations,  ///< Real variables, of which an empty one can be left out.
  real_or_complex_matrix,
};

/// Where a fit's variables stood in its table.
struct column_places {
  std::vector<index_t> columns;
  index_t width = 0;
};

/// The variables that a saved model takes.
struct model_inputs {
  index_t count = 0;
  std::vector<std::string> names;       ///< Empty if they go by position.
  std::vector<double> means;            ///< For `--missing mean`. Empty if the model has none.
  std::optional<column_places> places;  ///< Unless they were all the numeric columns, in order.
};

/// Which file to read, how, and which part of it to use.
struct table_settings {
  contents expected = contents::observations;
  std::string file;
  paraxis::io::read_options reading;
  std::optional<std::string> row_names;
  std::optional<dtype> type;
  /// Whether the command reads an array of 16-bit floats or of bytes as it is stored. Bytes then default to
  /// f32.
  bool reads_narrow = false;
  bool reads_sparse = false;  ///< Whether the command can leave a sparse table so.
  bool dense = false;         ///< Whether it is to be made dense all the same, at any size.

  std::vector<std::string> columns;
  std::vector<std::string> drop;
  std::vector<std::string> drop_rows;
  std::vector<named_range> keep;
  std::vector<std::string> supplementary;
  std::vector<std::string> supplementary_rows;
  std::vector<std::string> categories;
  std::optional<std::string> weights;
  std::optional<std::string> target;
  std::optional<std::string> truth;
  missing_rule missing = missing_rule::refuse;
  std::optional<model_inputs> model;

  [[nodiscard]] bool may_remove_rows() const {
    return !drop_rows.empty() || !keep.empty() || missing == missing_rule::drop;
  }
};

flag_group reading_flags(table_settings& settings);
flag_group selection_flags(table_settings& settings);

}  // namespace cli
