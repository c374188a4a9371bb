#pragma once

#include <concepts>
#include <string_view>

#include "paraxis/data/shape_checks.hpp"
#include "paraxis/data/table_parts.hpp"

// Applies a fitted model row by row. `map(rows, out, stage)` does it for one `widening_ref`.
namespace paraxis::detail {

/// A rank without rows still takes part in the collectives.
template <class T, class U, class K, class Map>
void map_matrix(const context<K>& where, const widening_ref<T>& x, const matrix_ref<U>& out,
                const row_needs& needs, const progress_callback& progress, std::string_view name, Map map) {
  table_parts<T, K> table(where, weighted_rows<T>{x}, needs);
  if (table.is_whole()) return map(x, out, stage(progress, name));
  if (x.rows > 0) require_shape(out, x.rows, out.cols, "the output");
  if constexpr (std::same_as<T, U>) {
    if (!table.is_in_one_piece()) require_apart(x, out);
  }
  table.for_each(progress, name, [&](const table_part<T>& part) {
    map(part.values, out.middle_rows(part.first_row, part.values.rows), stage(*part.progress, name));
  });
}

template <class T, class U, class K, class Map>
void map_source(const context<K>& where, const row_source<T>& source, const row_sink<U>& sink, index_t width,
                const progress_callback& progress, std::string_view name, Map map) {
  require(static_cast<bool>(sink), "the sink has no function to call");
  constexpr double working_bytes = 32;
  table_parts<T, K> table(where, {&source}, {bytes_of<U>(1, width) + working_bytes});
  const buffer<U> results = host_buffer<U>(table.part_rows(), width);
  table.for_each(progress, name, [&](const table_part<T>& part) {
    map(part.values, results.ref().middle_rows(0, part.values.rows), stage());
    sink(host_view<const U>(results.data(), part.values.rows, width, row_major));
  });
}

/// Each row's result has `width` columns. `needs` are for a row of a matrix.
template <class T, class U, class K, class Map>
void map_parts(const context<K>& where, const table_ref& table, const row_output<U>& out, index_t width,
               const row_needs& needs, const progress_callback& progress, std::string_view name, Map map) {
  if (const row_source<T>* source = table.source<T>()) {
    map_source(where, *source, *std::get<const row_sink<U>*>(out), width, progress, name, map);
  } else {
    map_matrix(where, table.widening<T>(), std::get<matrix_ref<U>>(out), needs, progress, name, map);
  }
}

}  // namespace paraxis::detail
