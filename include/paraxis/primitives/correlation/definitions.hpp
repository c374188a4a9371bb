#pragma once

#include <cmath>
#include <utility>

#include "paraxis/data/shape_checks.hpp"
#include "paraxis/primitives/correlation/entry_points.hpp"
#include "paraxis/primitives/correlation/summarize_parts.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

template <class T, class K>
void write_pair_statistics(const context<K>& where, const table_ref& x, pair_statistic statistic,
                           const covariance_options& options, const matrix_ref<T>& to) {
  where.ranks.require_same([&] { return serialize_options(options); });
  require_apart(x.dense<T>(), to);
  table_parts<T, K> table = parts_of<T>(where, x);
  const K& k = where.k;
  const cell shape = shape_of(options.layout, table.cols());
  require_shape(to, shape.row, shape.col, "the output");
  row_summary summary = summarize_scatter(table, true, options.progress);

  const bool is_correlation = statistic == pair_statistic::correlation;
  if (is_correlation && summary.moments.rows < 2) throw invalid_input("a correlation needs at least 2 rows");
  const double gain =
      is_correlation ? 1 : std::sqrt(variance_correction(summary.moments.weight, options.ddof));
  scale_to_pairs(k, summary, statistic, gain);

  if (options.layout == symmetric_layout::packed) {
    buffer<double> packed = k.template allocate<double>(shape.row, 1);
    pack_triangle(k, summary.matrix.cref(), packed.data());
    summary.matrix = std::move(packed);
  }
  if (!write_table(k, unmapped(summary.matrix.cref()), to, {})) {
    throw invalid_input(concat("a covariance overflows ", scalar_name<T>, "; scale the table down first"));
  }
}

}  // namespace paraxis::detail
