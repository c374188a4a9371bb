#include "centroid_file.hpp"

#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "console.hpp"
#include "side_table.hpp"
#include "table_columns.hpp"

namespace cli {
namespace {

using paraxis::io::table;

template <class T>
any_matrix finite_values(const table& file, const std::vector<index_t>& columns) {
  shared_matrix<T> values = file.numbers<T>({.columns = columns});
  for (index_t row = 0; row < file.rows(); ++row) {
    for (index_t variable = 0; variable < std::ssize(columns); ++variable) {
      if (std::isfinite(values.view(row, variable))) continue;
      refuse(file.locate(row, columns[variable]), ": the value is missing or infinite");
    }
  }
  return values;
}

}  // namespace

centroid_file read_centroids(const std::string& path, const paraxis::io::read_options& reading,
                             const dataset& data) {
  const std::string prefix = side_prefix("--init", path);
  std::optional<any_matrix> values;
  std::vector<std::string> places;
  read_side_table("--init", path, reading, [&](const table& file) {
    if (reading.header.value_or(false) && has_header(file))
      print_note(prefix + "--header applies to this file too, so its first row is not a centroid");
    const std::vector<index_t> columns = columns_for_variables(file, data.part, "; each row is one centroid");
    values =
        is_single(data.values) ? finite_values<float>(file, columns) : finite_values<double>(file, columns);
    for (index_t row = 0; row < file.rows(); ++row)
      places.push_back(prefix + file.locate(row, columns.front()));
  });
  return {values.value(), std::move(places)};
}

}  // namespace cli
