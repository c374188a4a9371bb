#pragma once

#include <optional>
#include <paraxis/io/model_file.hpp>
#include <string>

#include "command.hpp"
#include "output_file.hpp"
#include "table_stream.hpp"

namespace cli {

flag save_flag(std::optional<std::string>& path);

/// The file that `--save` names. If the flag was not given, it does nothing.
class model_output {
 public:
  /// Refuses, before any work is done, a path that cannot be written or that holds anything but a model.
  explicit model_output(const std::optional<std::string>& path);

  [[nodiscard]] bool is_wanted() const { return file_.has_value(); }

  void write(const paraxis::io::model_file& model);
  /// With the variables' names and places, and any means that stood in for missing cells.
  void write(paraxis::io::model_file model, const dataset& data, missing_rule missing);
  void write(paraxis::io::model_file model, const table_stream& stream, missing_rule missing);
  void commit();

 private:
  std::optional<output_file> file_;
};

}  // namespace cli
