#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "paraxis/data/per_device.hpp"
#include "paraxis/data/shape_checks.hpp"
#include "paraxis/primitives/sparse/moments.hpp"

namespace paraxis::detail {

/// after(before(x) * factor) for sparse rows x, prepared so that a row costs only its entries. The maps
/// `before` are folded into the factor and an intercept, but for those of far columns: see `mapped_products`.
class sparse_projection {
 public:
  /// `factor` is on the host. `spreads` are the sizes of the product's columns, against which an intercept is
  /// judged; only maps that keep zeros at zero can do without them.
  template <class T, sparse_kernels<T> K>
  sparse_projection(const K& k, const matrix_ref<const T>& factor, const std::vector<column_map>& before = {},
                    const std::vector<column_map>& after = {}, const matrix_ref<const T>& spreads = {})
      : groups_{factor.cols, wide_strip}, after_(lasting_upload(k, after)) {
    const index_t rows = factor.rows + 1;
    std::vector<double> strips(rows * round_up(factor.cols, wide_strip));
    const auto strip_at = [&](index_t row, index_t col) -> double& {
      const index_t group = col / wide_strip;
      return strips[group * rows * wide_strip + row * strip_width(groups_.size(group)) + col % wide_strip];
    };
    std::vector<index_t> far;
    std::vector<column_map> far_maps;
    std::vector<double> far_factor;
    for (index_t row = 0; row < factor.rows; ++row) {
      const column_map map = before.empty() ? column_map{} : before[row];
      if (lies_far(map, factor.middle_rows(row, 1), spreads)) {
        far.push_back(row);
        far_maps.push_back(map);
        for (index_t col = 0; col < factor.cols; ++col) far_factor.push_back(factor(row, col));
        continue;
      }
      for (index_t col = 0; col < factor.cols; ++col) {
        strip_at(row, col) = map.prescale * map.factor * factor(row, col);
        strip_at(factor.rows, col) += map(0) * factor(row, col);
      }
    }
    strips_ = lasting_upload(k, strips);
    far_ = lasting_upload(k, far);
    far_maps_ = lasting_upload(k, far_maps);
    far_factor_ = lasting_upload(k, far_factor);
  }

  /// Collective. `out` may be in any reachable memory. Throws `non_finite_value`, or `invalid_input` if x is
  /// malformed or a result overflows.
  template <class T, sparse_kernels<T> K>
  void apply(const context<K>& where, const sparse_ref<T>& x, const matrix_ref<T>& out,
             const stage& stage) const {
    const K& k = where.k;
    rank_rows(where.ranks, x.rows).with_global_rows([&] {
      require_shape(out, x.rows, groups_.total, "the output");
      sparse_parts<T, K> table(where, x, {});
      table.for_each(row_major, [&](const sparse_part<T>& part) {
        const partition chunks{part.rows.rows, ceil_div(chunk_entries, groups_.total + far_.cols() + 1)};
        for (index_t i = 0; i < chunks.count(); ++i) {
          const index_t top = part.first_row + chunks.first(i);
          stage.report(top, x.rows);
          if (apply_to(k, middle_lines(k, part.rows, chunks.first(i), chunks.size(i)),
                       out.middle_rows(top, chunks.size(i))))
            continue;
          require_finite(table);
          throw invalid_input(concat("the result overflows ", scalar_name<T>));
        }
      });
      stage.report(1.0);
    });
  }

 private:
  static constexpr index_t chunk_entries = 1 << 21;

  template <class T>
  static bool lies_far(const column_map& map, const matrix_ref<const T>& weights,
                       const matrix_ref<const T>& spreads) {
    if (!is_finite(map.prescale * map.factor) || !is_finite(map(0))) return true;
    // An axis without any spread is held to that of the axis before.
    double spread = 0;
    for (index_t col = 0; col < spreads.rows; ++col) {
      if (spreads(col, 0) > 0) spread = spreads(col, 0);
      if (std::abs(map(0) * weights(0, col)) > most_cancelled * spread) return true;
    }
    return false;
  }

  /// Returns whether all of the result is finite.
  template <class T, class K>
  [[nodiscard]] bool apply_to(const K& k, const sparse_ref<T>& x, const matrix_ref<T>& out) const {
    const buffer<double> sums = k.template allocate<double>(x.rows, groups_.total);
    for (index_t group = 0; group < groups_.count(); ++group) {
      const auto strip =
          packed_ref<const double>(strips_.data() + groups_.first(group) * (x.cols + 1), x.cols + 1,
                                   strip_width(groups_.size(group)), row_major, K::on_device);
      multiply_lines(k, x, {strip, strip.data + x.cols * strip.cols},
                     sums.ref().middle_cols(groups_.first(group), groups_.size(group)), false);
    }
    if (far_.cols() > 0) {
      const buffer<T> values = k.template allocate<T>(x.rows, far_.cols());
      const buffer<double> mapped = k.template allocate<double>(x.rows, far_.cols());
      k.for_entries(x.rows, far_.cols(), expand_columns<T>{x, far_.data(), values.ref()});
      if (!write_table(k, mapped_table<T>{values.cref(), far_maps_.data()}, mapped.ref(), {})) return false;
      const auto factor = packed_ref<const double>(far_factor_.data(), far_.cols(), groups_.total);
      k.for_entries(x.rows, groups_.total, add_columns_product{mapped.cref(), factor, nullptr, sums.ref()});
    }
    return write_table(k, mapped_table<double>{sums.cref(), after_.data()}, out, {});
  }

  partition groups_;  ///< Of the factor's columns. Each has a strip, whose last row is the intercept.
  buffer<column_map> after_;
  buffer<double> strips_;
  buffer<index_t> far_;
  buffer<column_map> far_maps_;
  buffer<double> far_factor_;
};

}  // namespace paraxis::detail
