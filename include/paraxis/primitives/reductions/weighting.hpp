#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <optional>
#include <variant>
#include <vector>

#include "paraxis/core/fault.hpp"
#include "paraxis/backend/common/executor.hpp"
#include "paraxis/data/mapped_table.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/core/scalar.hpp"

namespace paraxis::detail {

/// Tables may lie in any memory that the back end can reach; everything else is resident.
template <class K, class T>
concept column_kernels = memory_kernels<K> &&
    requires(const K& k, mapped_table<T> table, matrix_ref<const T> weights, double scale, double* roots,
             stage pass) {
  { k.total_columns(table, pass) } -> std::same_as<std::vector<column_total>>;
  // The first one, in row order, among the rows whose factor is not 0.
  { k.find_non_finite(table) } -> std::same_as<std::optional<cell>>;
  // roots[i] = sqrt(scale * weights[i])
  { k.root_weights(weights, scale, roots) } -> std::same_as<weight_counts>;
};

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
  const column_total totals = k.total_columns(unmapped(column.ref()), {}).front();
  if (!is_finite(totals.sum)) {
    const std::optional<cell> bad = k.find_non_finite(unmapped(column.ref()));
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
  result.rows = k.root_weights(column.ref(), result.scale, result.roots.data());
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
  require(positive_rows > 0, "every row has a weight of 0");
}

template <class K, class... Weights>
weighting weigh_rows(const K& k, const std::variant<Weights...>& weights, index_t rows) {
  weighting found = weigh_part(k, weights, rows);
  if (rows > 0) require_weight(found.rows.positive);
  return found;
}

/// Checks that there is a table at all, and that the weights fit it.
template <class T, class K, class... Weights>
weighting weigh_table(const K& k, const matrix_ref<const T>& x, const std::variant<Weights...>& weights) {
  require_table(x.rows, x.cols);
  return weigh_rows(k, weights, x.rows);
}

/// Rounding can at most double a share, so weights that add up to less than 2 are taken for shares of 1.
inline bool are_shares(double total_weight) {
  return total_weight < 2 - 1e-6;
}

/// What is left of a total by rounding must not become a variance's divisor.
inline bool exceeds_ddof(double total_weight, double ddof) {
  const double total = are_shares(total_weight) ? std::min(total_weight, 1.0) : total_weight;
  return total - ddof > 1e-4 * std::min(ddof, 1.0);
}

/// What turns a mean square about the mean into a variance that divides by the total weight less `ddof`.
inline double variance_correction(double total_weight, double ddof) {
  if (!is_finite(ddof) || ddof < 0) throw invalid_input(concat("ddof must be 0 or more, not ", ddof));
  if (!exceeds_ddof(total_weight, ddof)) {
    const bool is_rounded = are_shares(total_weight) && total_weight != 1;
    throw invalid_input(concat("a variance needs more rows than ddof: the rows' total weight is ",
                               total_weight, is_rounded ? ", which counts as rounded shares of 1," : "",
                               " and ddof is ", ddof, "; weights that are shares need a ddof of 0"));
  }
  return total_weight / (total_weight - ddof);
}

}  // namespace paraxis::detail
