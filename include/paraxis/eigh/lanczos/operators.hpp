#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "paraxis/data/table_parts.hpp"
#include "paraxis/eigh/lanczos/plan.hpp"
#include "paraxis/primitives/blas/table_operator.hpp"
#include "paraxis/primitives/blas/table_products.hpp"
#include "paraxis/primitives/blas/working.hpp"
#include "paraxis/primitives/reductions/merge_moments.hpp"

// Dense tables as operators.
namespace paraxis::detail {

/// `product`, a few columns at a time.
inline block_product in_blocks(block_product product) {
  return [product = std::move(product)](const matrix_ref<const double>& x, const matrix_ref<double>& out) {
    const partition blocks{x.cols, 64};
    for (index_t i = 0; i < blocks.count(); ++i)
      product(x.middle_cols(blocks.first(i), blocks.size(i)),
              out.middle_cols(blocks.first(i), blocks.size(i)));
  };
}

/// `second` after `first`, whose results have this many rows.
template <any_executor K>
block_product composed(const K& k, const block_product& first, index_t rows, const block_product& second) {
  return in_blocks([=](const matrix_ref<const double>& x, const matrix_ref<double>& out) {
    const buffer<double> between = working_matrix<double>(k, rows, x.cols);
    first(x, between.ref());
    second(between.cref(), out);
  });
}

/// For a resident table, which must outlive it.
template <class T, table_blas_kernels<T> K>
table_operator operator_of(const K& k, const mapped_table<T>& z) {
  const auto product_by = [&](const mapped_table<T>& table) {
    return [k, table](const matrix_ref<const double>& x, const matrix_ref<double>& out) {
      thin_gemm(k, table, x, out);
    };
  };
  table_operator products{z.rows(), z.cols(), product_by(z), product_by(z.transposed()), {}};
  products.gram = composed(k, products.apply, z.rows(), products.adjoint);
  return products;
}

/// A dense table, whole or in parts, with the interface of `sparse_table`.
template <class T, class K>
class dense_table {
 public:
  explicit dense_table(table_parts<T, K>& parts) : parts_(parts) {}

  /// Known after `moments`.
  [[nodiscard]] index_t all_rows() const { return parts_.all_rows(); }
  [[nodiscard]] index_t cols() const { return parts_.cols(); }

  /// Of `gram`, for so many rows. A part has to be fetched as well.
  [[nodiscard]] double step_seconds(index_t rows) const {
    using cost = cost_model<K>;
    const index_t bytes = parts_.only_piece().values.entry_bytes();
    return 2 * cost::product(rows, cols(), bytes, table_operator().block_width) +
           (parts_.is_in_one_piece() ? 0 : bytes_of<char>(rows, cols() * bytes) / cost::upload_rate);
  }

  [[nodiscard]] column_summary moments(const progress_callback& progress) {
    if (parts_.is_in_one_piece()) parts_.make_resident();
    return summarize_columns(parts_, progress);
  }

  /// Rows are multiplied by the roots of their shares of `total_weight`.
  [[nodiscard]] table_operator mapped(const std::vector<column_map>& maps, double total_weight) {
    table_operator products;
    if (parts_.is_in_one_piece() && parts_.own_rows() > 0) {
      whole_ = {parts_.where().k, parts_.only_piece(), maps, total_weight};
      products = operator_of(parts_.where().k, whole_.z);
    } else {
      products = in_parts(maps, total_weight);
    }
    products.step_seconds = step_seconds(parts_.own_rows());
    return products;
  }

 private:
  struct mapped_part {
    mapped_part() = default;
    mapped_part(const K& k, const weighted_rows<T>& rows, std::vector<column_map> maps, double total_weight)
        : weights(weigh_part(k, rows.weights, rows.values.rows)) {
      const double normalizer = 1 / std::sqrt(total_weight * weights.scale);
      for (column_map& map : maps) map = map.times(normalizer);
      columns = upload(k, maps);
      // Rows that all weigh nothing have no roots.
      if (weights.rows.positive > 0) z = {rows.values, columns.data(), weights.roots.data()};
    }

    weighting weights;
    buffer<column_map> columns;
    mapped_table<T> z{};
  };

  [[nodiscard]] table_operator in_parts(const std::vector<column_map>& maps, double total_weight) {
    const K& k = parts_.where().k;
    const auto for_each_part = [&k, this, maps, total_weight](const auto& use) {
      parts_.for_each({}, "", [&](const table_part<T>& part) {
        const mapped_part rows(k, part, maps, total_weight);
        if (rows.z.rows() > 0) use(operator_of(k, rows.z), part.first_row);
      });
    };
    const auto apply = [&k, for_each_part](const matrix_ref<const double>& x, const matrix_ref<double>& out) {
      set_zero(k, out);
      for_each_part(
          [&](const table_operator& z, index_t first) { z.apply(x, out.middle_rows(first, z.rows)); });
    };
    const auto gram = [&k, for_each_part](const matrix_ref<const double>& x, const matrix_ref<double>& out) {
      const buffer<double> term = working_matrix<double>(k, out.rows, out.cols);
      set_zero(k, out);
      for_each_part([&](const table_operator& z, index_t /*first*/) {
        z.gram(x, term.ref());
        k.for_entries(out.rows, out.cols, add_entries{term.cref(), out});
      });
    };
    return {parts_.own_rows(), cols(), apply, {}, gram};
  }

  table_parts<T, K>& parts_;
  mapped_part whole_;
};

/// The operator of a table that is only prescaled, and that prescale. Collective.
template <class T, class Table>
std::pair<table_operator, double> prescaled(Table& table, const progress_callback& progress) {
  double largest = 0;
  if constexpr (requires { table.magnitude(); }) {
    largest = table.magnitude();
  } else {
    for (const column_moment& column : table.moments(progress).columns)
      largest = std::max({largest, -column.minimum, column.maximum});
  }
  const double prescale = prescale_for<T>(largest, largest);
  return {table.mapped(std::vector(table.cols(), column_map{prescale}), 1), prescale};
}

}  // namespace paraxis::detail
