#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "paraxis/eigh/lanczos/block_qr.hpp"
#include "paraxis/eigh/lanczos/operators.hpp"

namespace paraxis::detail {

/// A user's operator, with the interface of `sparse_table`.
template <class T, class K>
class user_table {
 public:
  /// Collective. Without an adjoint, the operator is its own.
  user_table(const context<K>& where, const operator_ref<T>& a, const weights_ref& weights)
      : where_(where), a_(a), rows_(where.ranks, a.rows) {
    require(a.rows >= 0 && a.cols >= 0, "an operator cannot be ", a.rows, " x ", a.cols);
    require(static_cast<bool>(a.apply), "the operator has no function to apply");
    require_table(rows_.all, agreed_cols(where.ranks, true, a.cols));
    weights_ = rows_.with_global_rows([&] { return weigh_part(where.k, weights, a.rows); });
  }

  [[nodiscard]] index_t own_rows() const { return rows_.own; }
  [[nodiscard]] index_t all_rows() const { return rows_.all; }
  [[nodiscard]] index_t cols() const { return a_.cols; }

  /// About that of a row's length, from one product.
  [[nodiscard]] double magnitude() const {
    const buffer<double> probe = working_matrix<double>(where_.k, a_.cols, 1);
    fill_random(where_.k, probe.ref(), 0);
    return where_.ranks.largest(largest_finite_part(where_.k, times(false, probe.cref()).cref()));
  }

  /// This takes the operator's product with every unit vector.
  [[nodiscard]] column_summary moments(const progress_callback& progress) {
    const K& k = where_.k;
    const partition blocks{weights_.rows.positive > 0 ? a_.cols : 0, 64};
    column_summary own{weights_.total, weights_.rows.positive, {}};
    for (index_t i = 0; i < blocks.count(); ++i) {
      stage(progress, "moments").report(i, blocks.count());
      const buffer<double> units = working_matrix<double>(k, a_.cols, blocks.size(i));
      k.for_entries(a_.cols, units.cols(), fill_diagonal<double>{units.ref(), blocks.first(i)});
      const column_summary some = summarize_columns<T>(k, times(false, units.cref()).cref(), weights_, {});
      own.columns.insert(own.columns.end(), some.columns.begin(), some.columns.end());
    }
    column_summary all = merged_over_ranks<T>(where_.ranks, std::move(own));
    require_weight(all.rows);
    moments_ = all.columns;
    return all;
  }

  /// Z = R (A D - L' M), for diagonal R and D. The first rows of L and M centre the columns. Each other pair
  /// puts in a far column, which D leaves out.
  [[nodiscard]] table_operator mapped(std::vector<column_map> maps, double total_weight) {
    const double normalizer = 1 / std::sqrt(total_weight * weights_.scale);
    for (column_map& map : maps) map = map.times(normalizer);
    const std::vector<index_t> far = far_columns(maps);
    std::vector<double> factors;
    std::vector<double> shifts;
    for (const column_map& map : maps) {
      factors.push_back(map.prescale * map.factor);
      shifts.push_back(-map(0));
    }
    for (const index_t col : far) factors[col] = shifts[col] = 0;
    const double rounding = epsilon_of<T> * cancellation(maps, shifts);
    require(rounding < 1e-4, "the operator's columns lie so far from 0 that its products in ", scalar_name<T>,
            " lose their spread; subtract the columns' means within it");
    prepare_corrections(maps, far, std::move(shifts));
    // D's largest entry is applied after the product, lest a float underflow.
    const double largest = *std::ranges::max_element(factors);
    scale_ = largest > 0 ? power_of_two_within(largest) : 1;
    for (double& factor : factors) factor /= scale_;
    factors_ = upload(where_.k, factors);

    table_operator z{a_.rows,
                     a_.cols,
                     in_blocks([this](const auto& x, const auto& out) { apply(x, out); }),
                     in_blocks([this](const auto& y, const auto& out) { adjoint_apply(y, out); }),
                     {}};
    z.gram = composed(where_.k, z.apply, z.rows, z.adjoint);
    z.step_seconds = 1;  // Unknown, so convergence is tested after every step.
    z.rounding = rounding;
    z.is_foreign = true;
    return z;
  }

 private:
  /// Subtracting such a column's mean after a product would cancel digits. Only the farthest few are held.
  [[nodiscard]] std::vector<index_t> far_columns(const std::vector<column_map>& maps) const {
    constexpr index_t most_held = 64;
    std::vector<index_t> far;
    for (index_t col = 0; col < std::ssize(moments_); ++col) {
      if (std::abs(maps[col](0)) > 16 * spread_of(maps, col)) far.push_back(col);
    }
    std::ranges::stable_sort(far, std::greater(), [&](index_t col) { return std::abs(maps[col](0)); });
    far.resize(std::min(std::ssize(far), most_held));
    return far;
  }

  [[nodiscard]] double spread_of(const std::vector<column_map>& maps, index_t col) const {
    return maps[col].factor * std::sqrt(moments_[col].mean_square);
  }

  /// How many times larger a product is before it is centred.
  [[nodiscard]] double cancellation(const std::vector<column_map>& maps,
                                    const std::vector<double>& shifts) const {
    double spreads = 0;
    for (index_t col = 0; col < std::ssize(moments_); ++col) spreads += squared(spread_of(maps, col));
    const double means = std::inner_product(shifts.begin(), shifts.end(), shifts.begin(), 0.0);
    return spreads > 0 ? std::sqrt(1 + means / spreads) : 1;
  }

  /// A product with a unit vector gives a column as it is stored.
  void prepare_corrections(const std::vector<column_map>& maps, const std::vector<index_t>& far,
                           std::vector<double> shifts) {
    const K& k = where_.k;
    const index_t count = std::ssize(far);
    std::vector<column_map> negated;
    shifts.resize((1 + count) * a_.cols);
    for (const index_t col : far) {
      negated.push_back({maps[col].prescale, maps[col].origin, -maps[col].factor, -maps[col].offset});
      shifts[std::ssize(negated) * a_.cols + col] = 1;
    }
    by_column_ = resident_copy(k, packed_ref<const double>(shifts.data(), 1 + count, a_.cols));
    by_row_ = k.template allocate<double>(1 + count, a_.rows);
    assign(k, std::vector(a_.rows, 1.0), by_row_.ref().middle_rows(0, 1));
    if (count == 0 || weights_.rows.positive == 0) return;
    const buffer<T> values = times(false, by_column_.cref().middle_rows(1, count).transposed());
    const buffer<column_map> resident_maps = upload(k, negated);
    write_finite(k, mapped_table<T>{values.cref(), resident_maps.data()},
                 by_row_.ref().middle_rows(1, count).transposed());
  }

  /// A x or A' x, resident, with x's rows multiplied by any factors.
  [[nodiscard]] buffer<T> times(bool is_adjoint, const matrix_ref<const double>& x,
                                const double* factors = nullptr) const {
    const K& k = where_.k;
    const auto& product = is_adjoint && a_.adjoint ? a_.adjoint : a_.apply;
    const buffer<T> in = k.template allocate<T>(x.rows, x.cols, column_major);
    buffer<T> out = k.template allocate<T>(is_adjoint ? a_.cols : a_.rows, x.cols, column_major);
    convert(k, x, in.ref(), {.row_factors = factors});
    if (a_.on_device == K::on_device) {
      k.finish();
      product(in.cref(), out.ref());
    } else {
      const buffer<T> host_in = host_buffer<T>(in.rows(), in.cols(), column_major);
      const buffer<T> host_out = host_buffer<T>(out.rows(), out.cols(), column_major);
      k.copy(in.cref(), host_in.ref());
      product(host_in.cref(), host_out.ref());
      k.copy(host_out.cref(), out.ref());
    }
    require(total_size(column_sizes(k, out.cref())).largest >= 0, "the operator gave a NaN or an infinity");
    return out;
  }

  /// out -= left' (right x).
  void subtract_outer(const buffer<double>& left, const buffer<double>& right,
                      const matrix_ref<const double>& x, const matrix_ref<double>& out) const {
    const buffer<double> along = product_of(where_.k, as_is(right.ref()), as_is(x));
    gemm(where_.k, adjoint(left.ref()), as_is(along.ref()), out, subtracting);
  }

  [[nodiscard]] power_of_two<double> scale() const {
    return power_of_two<double>::to_the(exponent_of(scale_));
  }

  void apply(const matrix_ref<const double>& x, const matrix_ref<double>& out) const {
    if (weights_.rows.positive == 0) return set_zero(where_.k, out);
    convert(where_.k, times(false, x, factors_.data()).cref(), out, {.scale = scale()});
    subtract_outer(by_row_, by_column_, x, out);
    convert(where_.k, out, out, {.row_factors = weights_.roots.data()});
  }

  void adjoint_apply(const matrix_ref<const double>& y, const matrix_ref<double>& out) const {
    if (weights_.rows.positive == 0) return set_zero(where_.k, out);
    const buffer<double> weighted = working_copy(where_.k, y, {.row_factors = weights_.roots.data()});
    convert(where_.k, times(true, weighted.cref()).cref(), out,
            {.scale = scale(), .row_factors = factors_.data()});
    subtract_outer(by_column_, by_row_, weighted.cref(), out);
  }

  context<K> where_;
  const operator_ref<T>& a_;
  rank_rows rows_;
  weighting weights_;
  double scale_ = 1;
  buffer<double> factors_;
  std::vector<column_moment> moments_;  // Empty for a call that does not centre.
  buffer<double> by_row_;               // L
  buffer<double> by_column_;            // M
};

/// Whether y' (A x) = (B y)' x for a few random vectors, roughly. It takes a wrong B far less time to fail
/// this than to fail to converge.
template <dense_kernels<double> K>
bool are_adjoint(const K& k, index_t rows, index_t cols, const block_product& a, const block_product& b) {
  constexpr index_t probes = 4;
  const buffer<double> x = working_matrix<double>(k, cols, 2 * probes);
  const buffer<double> y = working_matrix<double>(k, rows, 2 * probes);
  const auto given = [](const buffer<double>& both) { return both.ref().middle_cols(0, probes); };
  const auto image = [](const buffer<double>& both) { return both.ref().middle_cols(probes, probes); };
  fill_random(k, given(x), 1);
  fill_random(k, given(y), 2);
  a(given(x), image(y));
  b(given(y), image(x));
  const buffer<double> forward = inner_products(k, given(y), image(y));
  const buffer<double> backward = inner_products(k, image(x), given(x));
  const double margin = 1e-3 * total_size(column_sizes(k, image(y))).norm;
  return std::equal(forward.data(), forward.data() + probes * probes, backward.data(),
                    [&](double one, double other) { return std::abs(one - other) <= margin; });
}

}  // namespace paraxis::detail
