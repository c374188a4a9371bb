#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "matrix_file.hpp"
#include "table_stream.hpp"

namespace cli {

/// Makes a pass over the table, and writes what `map` gives for each piece to the file, if that is wanted.
inline void write_results(table_stream& stream, std::string_view stage, matrix_file& file, result_type type,
                          const std::vector<std::string>& headings,
                          const std::function<row_results(const dataset&)>& map) {
  const bool has_labels = file.takes_row_names() && stream.labels_rows();
  file.write_in_pieces(type, headings, has_labels, [&](const row_writer& write) {
    stream.for_each(stage, [&](const dataset& piece) {
      try {
        write(map(piece), has_labels ? piece.part.all_names() : std::vector<std::string>());
      } catch (const paraxis::non_finite_value& fault) {
        piece.refuse_cell(fault);
      }
    });
  });
}

}  // namespace cli
