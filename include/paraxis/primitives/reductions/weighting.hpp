#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <variant>
#include <vector>

#include "paraxis/backend/common/executor.hpp"
#include "paraxis/core/fault.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/core/scalar.hpp"
#include "paraxis/data/mapped_table.hpp"
#include "paraxis/primitives/reductions/kernels.hpp"

namespace paraxis::detail {

/// Checked row weights, as the factors that kernels apply to rows.
struct weighting {
  double total = 0;
  double scale = 1;  ///< Kernels see each weight times this power of two, which keeps the largest near 1.
  weight_counts rows{};
  buffer<double> roots{};  ///< Empty if every row counts once.

  [[nodiscard]] double scaled_total() const { return total * scale; }
};

template <class W, column_kernels<W> K>
weighting weigh_column(const K& k, const matrix_ref<const W>& weights, index_t rows) {
  if (weights.rows != rows)
    throw invalid_input(concat("there are ", weights.rows, " weights for ", rows, " rows"));
  if (weights.on_device && !K::on_device)
    throw invalid_input("a CPU back end cannot read weights in device memory");
  const resident<W> column(k, weights);
  const column_total totals = total_columns(k, unmapped(column.ref()), {}).front();
  if (!is_finite(totals.sum)) {
    const std::optional<cell> bad = find_non_finite(k, unmapped(column.ref()));
    if (!bad) throw invalid_input("the sum of the weights overflows");
    fault{fault::type::invalid_entry,
          concat("the weight of row ", bad->row, " (counting from 0) is NaN or infinite"), bad->row}
        .raise();
  }
  if (totals.minimum < 0) {
    std::vector<W> all(rows);
    k.copy(column.ref(), packed_ref(all.data(), rows, 1));
    const index_t row = std::ranges::find_if(all, [](W weight) { return weight < 0; }) - all.begin();
    fault{fault::type::invalid_entry,
          concat("weights cannot be negative, and that of row ", row, " (counting from 0) is ", all[row]),
          row}
        .raise();
  }
  const double unit = power_of_two_within(std::sqrt(totals.maximum));
  if (power_of_two_within(totals.maximum) == 0) return {};

  weighting result{totals.sum, 1 / (unit * unit), {}, k.template allocate<double>(rows, 1)};
  result.rows = root_weights(k, column.ref(), result.scale, result.roots.data());
  return result;
}

template <class K>
weighting weigh_column(const K& /*k*/, std::monostate /*none*/, index_t rows) {
  return {static_cast<double>(rows), 1, {rows, 0}};
}

/// For some of a table's rows, which may all have a weight of 0.
template <class K, class... Weights>
weighting weigh_part(const K& k, const std::variant<Weights...>& weights, index_t rows) {
  return std::visit([&](const auto& column) { return weigh_column(k, column, rows); }, weights);
}

inline void require_table(index_t rows, index_t cols) {
  require(rows > 0 && cols > 0, "the table is empty: it has ", rows, " rows and ", cols, " columns");
}

inline void require_weight(index_t positive_rows) {
  require(positive_rows > 0, "every row has a weight of zero");
}

template <class K, class... Weights>
weighting weigh_rows(const K& k, const std::variant<Weights...>& weights, index_t rows) {
  weighting found = weigh_part(k, weights, rows);
  if (rows > 0) require_weight(found.rows.positive);
  return found;
}

/// Checks that there is a table at all, and that the weights fit it.
template <class Table, class K, class... Weights>
weighting weigh_table(const K& k, const Table& x, const std::variant<Weights...>& weights) {
  require_table(x.rows, x.cols);
  return weigh_rows(k, weights, x.rows);
}

}  // namespace paraxis::detail
