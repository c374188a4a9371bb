#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "paraxis/primitives/blas/entry_tasks.hpp"
#include "paraxis/primitives/reductions/merge_moments.hpp"
#include "paraxis/primitives/sparse/sparse_parts.hpp"

namespace paraxis::detail {

/// Products with a mapped table, held as Z = R (X diag(slopes) + 1 intercepts') + F, where R has the roots of
/// the weights. An intercept that dwarfs its column of Z would cancel digits, so such a column is held in F
/// instead, mapped and in full. Without weights, nearly all of it was stored anyway.
template <class T, class K>
class mapped_products {
  using block = matrix_ref<const double>;

 public:
  /// `own` summarises the rows of the table, which have some weight.
  mapped_products(std::shared_ptr<sparse_parts<T, K>> table, std::vector<column_map> maps,
                  double total_weight, const column_summary& own)
      : table_(std::move(table)), k_(table_->executor()) {
    const double unit = 1 / std::sqrt(total_weight * table_->weights().scale);
    const bool is_rescaled =
        std::ranges::any_of(maps, [](const column_map& map) { return is_extreme(map.prescale); });
    std::vector<double> lines(2 * maps.size());
    for (index_t col = 0; col < cols(); ++col) {
      column_map& map = maps[col];
      map.factor *= unit;
      map.offset *= unit;
      const column_moment& column = own.columns[col];
      if (column.minimum == column.maximum) {
        lines[cols() + col] = map(column.minimum);
      } else if (lies_far(column, map)) {
        far_columns_.push_back(col);
      } else {
        cancelled_ = std::max(cancelled_, std::abs(map(0)) / size_of(column, map));
        lines[col] = is_rescaled ? map.factor : map.prescale * map.factor;
        lines[cols() + col] = map(0);
      }
    }
    lines_ = upload(k_, lines);
    if (has_far_columns()) expand(maps);
    if (is_rescaled) rescale(maps);
  }

  /// out = Z x.
  void apply(const block& x, const matrix_ref<double>& out) const {
    by_strips(x, out, [&](const block& in, const matrix_ref<double>& to) {
      const buffer<double> strip = packed(in);
      table_->for_each(row_major, [&](const sparse_part<T>& part) {
        multiply_lines(k_, part.rows, product_with(strip, {part.roots}), rows_of(to, part), false);
      });
    });
    if (has_far_columns())
      k_.for_entries(out.rows, out.cols, add_columns_product{far_.cref(), x, far_places_.data(), out});
  }

  /// out = Z'y.
  void adjoint(const block& y, const matrix_ref<double>& out) const {
    by_strips(y, out, [&](const block& in, const matrix_ref<double>& to) {
      sum_parts(to, [&](const sparse_part<T>& part, const matrix_ref<double>& sums) {
        const buffer<double> strip = k_.template allocate<double>(part.rows.rows, sums.cols);
        k_.for_entries(sums.cols, strip.rows(), pack_strip{rows_of(in, part), {part.roots}, strip.ref()});
        if constexpr (!K::on_device) {
          if (table_->scatters()) return scatter_strip(k_, part.rows, {part.roots}, strip.cref(), sums);
        }
        gather_columns(part, strip.cref(), sums);
      });
    });
    if (has_far_columns())
      k_.for_items(far_.cols() * out.cols, dot_columns{far_.cref(), y, far_places_.data(), out});
  }

  /// out = Z'Z x.
  void gram(const block& x, const matrix_ref<double>& out) const {
    by_strips(x, out, [&](const block& in, const matrix_ref<double>& to) {
      if (!has_far_columns()) return gram_by_parts(in, to);
      const buffer<double> y = k_.template allocate<double>(table_->rows(), in.cols, column_major);
      apply(in, y.ref());
      adjoint(y.cref(), to);
    });
  }

  /// Z'Z, from the pairs of entries that share a row.
  [[nodiscard]] buffer<double> gram_matrix(const stage& stage) const {
    const buffer<double> sums = k_.template allocate<double>(cols() + 1, cols());
    k_.for_entries(sums.cols(), sums.rows(), fill_diagonal<double>{sums.ref().transposed(), 0, 0});
    table_->for_each_band(
        [&](const sparse_part<T>& band) {
          add_pair_sums(k_, band.rows, band.columns.ref(), band.roots, sums.ref());
        },
        stage);

    const buffer<double> far = k_.template allocate<double>(cols(), far_.cols(), column_major);
    if (has_far_columns()) adjoint(far_.cref(), far.ref());
    std::vector<index_t> places(cols(), nowhere);
    for (index_t i = 0; i < far_.cols(); ++i) places[far_columns_[i]] = i;
    buffer<double> products = k_.template allocate<double>(cols(), cols(), column_major);
    k_.for_entries(cols(), cols(),
                   unpack_pair_sums{sums.cref(), table_->weights().scaled_total(), slopes(), intercepts(),
                                    far.cref(), upload(k_, places).data(), products.ref()});
    return products;
  }

  /// Of `gram_matrix`, as a share of its norm.
  [[nodiscard]] double gram_rounding() const { return 64 * epsilon_of<double> * cancelled_ * cancelled_; }

 private:
  static bool lies_far(const column_moment& column, const column_map& map) {
    return std::abs(map(0)) > most_cancelled * size_of(column, map);
  }

  /// About the root mean square of a mapped column.
  static double size_of(const column_moment& column, const column_map& map) {
    const double ratio = map.prescale / column.prescale;
    const double mean =
        (column.origin * ratio - map.origin + column.offset * ratio) * map.factor - map.offset;
    const double deviation = std::sqrt(column.mean_square) * ratio * map.factor;
    return std::max({std::abs(mean), std::abs(deviation), std::numeric_limits<double>::min()});
  }

  template <class V>
  static matrix_ref<V> rows_of(const matrix_ref<V>& all, const sparse_part<T>& part) {
    return all.middle_rows(part.first_row, part.rows.rows);
  }

  static void by_strips(const block& x, const matrix_ref<double>& out, const auto& multiply) {
    const partition strips{x.cols, wide_strip};
    for (index_t i = 0; i < strips.count(); ++i)
      multiply(x.middle_cols(strips.first(i), strips.size(i)),
               out.middle_cols(strips.first(i), strips.size(i)));
  }

  [[nodiscard]] index_t cols() const { return table_->cols(); }
  [[nodiscard]] const double* slopes() const { return lines_.data(); }
  [[nodiscard]] const double* intercepts() const { return lines_.data() + cols(); }
  [[nodiscard]] bool has_far_columns() const { return !far_columns_.empty(); }

  void expand(const std::vector<column_map>& maps) {
    const std::vector<index_t>& far = far_columns_;
    far_places_ = upload(k_, far);
    far_ = k_.template allocate<double>(table_->rows(), std::ssize(far), column_major);
    table_->for_dense_columns(far, [&](const index_t* cols, const matrix_ref<const T>& values) {
      std::vector<column_map> own(values.cols);
      std::transform(cols, cols + values.cols, own.begin(), [&](index_t col) { return maps[col]; });
      write_finite(k_, mapped_table<T>{values, upload(k_, own).data(), table_->weights().roots.data()},
                   far_.ref().middle_cols(cols - far.data(), values.cols));
    });
  }

  void rescale(const std::vector<column_map>& maps) {
    std::vector<double> prescales(maps.size());
    std::ranges::transform(maps, prescales.begin(), &column_map::prescale);
    table_ = std::make_shared<sparse_parts<T, K>>(*table_, prescales);
  }

  /// The strip that [X 1] is to meet.
  [[nodiscard]] buffer<double> packed(const block& x) const {
    buffer<double> strip = k_.template allocate<double>(cols() + 1, strip_width(x.cols));
    k_.for_entries(strip.cols(), cols(), pack_strip{x, {slopes()}, strip.ref()});
    k_.for_items(strip.cols(), dot_columns{packed_ref(intercepts(), cols(), 1), x, nullptr,
                                           strip.ref().middle_rows(cols(), 1)});
    return strip;
  }

  [[nodiscard]] line_product product_with(const buffer<double>& strip, const row_factors& factors) const {
    return {strip.cref(), strip.data() + cols() * strip.cols(), factors};
  }

  void gather_columns(const sparse_part<T>& part, const block& strip, const matrix_ref<double>& sums) const {
    multiply_lines(k_, part.columns.ref(), {strip}, sums, part.first_row > 0);
  }

  /// `add(part, sums)` adds a product with the part's [X 1]' to those of the parts before.
  void sum_parts(const matrix_ref<double>& out, const auto& add) const {
    const buffer<double> sums = k_.template allocate<double>(cols() + 1, strip_width(out.cols));
    table_->for_each(table_->scatters() ? row_major : column_major,
                     [&](const sparse_part<T>& part) { add(part, sums.ref()); });
    k_.for_entries(out.rows, out.cols, unpack_sums{sums.cref(), slopes(), intercepts(), out});
  }

  void gram_by_parts(const block& x, const matrix_ref<double>& out) const {
    const buffer<double> strip = packed(x);
    sum_parts(out, [&](const sparse_part<T>& part, const matrix_ref<double>& sums) {
      const line_product product = product_with(strip, {part.roots, true});
      if constexpr (!K::on_device) {
        if (table_->scatters()) return scatter_products(k_, part.rows, product, sums);
      }
      const buffer<double> y = k_.template allocate<double>(part.rows.rows, sums.cols);
      multiply_lines(k_, part.rows, product, y.ref(), false);
      gather_columns(part, y.cref(), sums);
    });
  }

  std::shared_ptr<sparse_parts<T, K>> table_;
  K k_;
  buffer<double> lines_;  ///< The slopes, and then the intercepts.
  double cancelled_ = 1;  ///< The largest intercept, over the size of its column of Z.
  std::vector<index_t> far_columns_;
  buffer<index_t> far_places_;  ///< The same, resident.
  buffer<double> far_;
};

}  // namespace paraxis::detail
