#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "paraxis/primitives/blas/table_operator.hpp"
#include "paraxis/primitives/sparse/mapped_products.hpp"
#include "paraxis/primitives/sparse/moments.hpp"

namespace paraxis::detail {

/// A weighted sparse table, of which each rank has some rows, or none.
template <class T, class K>
class sparse_table {
 public:
  /// Collective. Throws `invalid_input` for a bad offset, index or weight.
  sparse_table(const context<K>& where, const table_ref& table)
      : context_(where),
        rows_(where.ranks, table.sparse<T>()->rows),
        cols_(agreed_cols(where.ranks, rows_.own > 0, table.sparse<T>()->cols)),
        parts_(rows_.with_global_rows([&] {
          return std::make_shared<sparse_parts<T, K>>(where, *table.sparse<T>(), table.weights);
        })) {}

  [[nodiscard]] index_t own_rows() const { return rows_.own; }
  [[nodiscard]] index_t all_rows() const { return rows_.all; }
  [[nodiscard]] index_t rows_before() const { return rows_.before; }
  [[nodiscard]] index_t cols() const { return cols_; }
  [[nodiscard]] sparse_parts<T, K>& parts() const { return *parts_; }

  /// Collective: the moments of all ranks' rows, zeros included. Throws `non_finite_value`, or
  /// `invalid_input` if the table is empty or has no weight.
  column_summary moments(const progress_callback& progress) {
    require_table(all_rows(), cols());
    column_summary all = context_.ranks.all_reduce(
        own_summary({progress, "moments"}).moments,
        [](column_summary& lower, const column_summary& higher) { lower = merge_moments<T>(lower, higher); });
    require_weight(all.rows);
    return all;
  }

  /// Collective: for each column, the weight of the rows in which it is stored.
  std::vector<double> stored_weights() {
    std::vector<double> own = own_summary({}).stored_weights;
    own.resize(cols());
    return context_.ranks.sum(std::move(own));
  }

  /// This rank's rows of Z(i, j) = sqrt(weight_i / total_weight) * maps[j](x_ij), zeros included. The values
  /// must be finite, as `moments` shows.
  table_operator mapped(const std::vector<column_map>& maps, double total_weight) {
    table_operator z{own_rows(), cols(), {}, {}, {}, wide_strip, step_seconds()};
    if (parts_->weights().rows.positive == 0) {
      z.apply = z.adjoint = z.gram = [k = context_.k](const auto& x, const matrix_ref<double>& out) {
        k.for_entries(out.cols, out.rows, pack_strip{x.middle_cols(0, 0), {}, out});
      };
      z.gram_matrix = {[k = context_.k, cols = cols_](const stage& /*stage*/) {
                         buffer<double> zeros = k.template allocate<double>(cols, cols, column_major);
                         k.for_entries(cols, cols, fill_diagonal<double>{zeros.ref(), 0, 0});
                         return zeros;
                       },
                       has_room_for_gram_matrix() ? 0 : z.gram_matrix.seconds};
      return z;
    }
    const auto products =
        std::make_shared<mapped_products<T, K>>(parts_, maps, total_weight, own_summary({}).moments);
    z.apply = [products](const auto& x, const auto& out) { products->apply(x, out); };
    z.adjoint = [products](const auto& y, const auto& out) { products->adjoint(y, out); };
    z.gram = [products](const auto& x, const auto& out) { products->gram(x, out); };
    z.gram_matrix = {[products](const stage& stage) { return products->gram_matrix(stage); },
                     has_room_for_gram_matrix() ? gram_seconds() : z.gram_matrix.seconds,
                     products->gram_rounding()};
    return z;
  }

 private:
  const sparse_summary& own_summary(const stage& stage) {
    if (!own_) own_ = rows_.with_global_rows([&] { return summarize_columns(*parts_, stage); });
    return *own_;  // NOLINT(bugprone-unchecked-optional-access): it has just been set.
  }

  [[nodiscard]] double step_seconds() const {
    const auto work = static_cast<double>(parts_->entries() + 4 * (own_rows() + cols()));
    if (!K::on_device) return 1e-9 * work;
    return 3e-5 * static_cast<double>(parts_->count()) + (parts_->are_kept() ? 4e-11 : 5e-10) * work;
  }

  /// It takes three such matrices to make one, and they should not dwarf the table.
  [[nodiscard]] bool has_room_for_gram_matrix() const {
    const double needed = 3 * bytes_of<double>(cols(), cols());
    if (context_.memory_budget > 0 && needed > static_cast<double>(context_.memory_budget)) return false;
    return needed <= std::max(0x1p27, 2 * bytes_of<double>(parts_->entries(), 1));
  }

  [[nodiscard]] double gram_seconds() const {
    const auto entries = static_cast<double>(parts_->entries());
    const auto size = static_cast<double>(cols());
    if (!K::on_device) return 4e-10 * parts_->pairs() + 1e-8 * entries + 5e-9 * size * size;
    return step_seconds() + 3e-12 * parts_->pairs() + 1e-14 * size * entries +
           1e-11 * size * size * static_cast<double>(parts_->count());
  }

  context<K> context_;
  rank_rows rows_;
  index_t cols_;
  std::shared_ptr<sparse_parts<T, K>> parts_;
  std::optional<sparse_summary> own_;
};

}  // namespace paraxis::detail
