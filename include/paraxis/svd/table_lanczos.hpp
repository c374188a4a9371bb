#pragma once

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "paraxis/backend/common/context.hpp"
#include "paraxis/core/warning.hpp"
#include "paraxis/eigh/lanczos/implicit_table.hpp"

// Lanczos on Z'Z or Z Z', for a table Z whose rows may lie on several ranks.
namespace paraxis::detail {

/// Collective: `solve(product)` runs on rank 0 alone, where `product` sums every rank's. So no two ranks can
/// disagree on whether to go on, however their processors round.
template <class K, class Solve>
std::optional<eigenpairs> solve_on_first_rank(const context<K>& where, index_t size, const block_product& own,
                                              Solve solve) {
  const K& k = where.k;
  const rank_group& ranks = where.ranks;
  if (ranks.is_alone()) return solve(own);
  const auto summed = [&](const matrix_ref<const double>& x, const matrix_ref<double>& out) {
    own(x, out);
    all_reduce_sum(k, ranks, out);
  };
  const auto received = [&](const std::vector<double>& values) {
    buffer<double> block = working_matrix<double>(k, size, std::ssize(values) / size);
    assign(k, values, block.ref());
    return block;
  };

  eigenpairs found;
  if (ranks.rank() == 0) {
    const auto shared = [&](const matrix_ref<const double>& x, const matrix_ref<double>& out) {
      static_cast<void>(ranks.broadcast(on_host(k, x)));
      summed(x, out);
    };
    found = solve(shared).value_or(eigenpairs());
    static_cast<void>(ranks.broadcast(std::vector<double>()));
  } else {
    for (std::vector<double> x; !(x = ranks.broadcast(std::move(x))).empty();)
      summed(received(x).cref(), working_matrix<double>(k, size, std::ssize(x) / size).ref());
  }
  found.values = ranks.broadcast(std::move(found.values));
  if (found.values.empty()) return std::nullopt;
  found.residuals = ranks.broadcast(std::move(found.residuals));
  found.vectors = received(ranks.broadcast(on_host(k, found.vectors.cref())));
  return found;
}

/// For a result by Lanczos, whose residuals can far exceed `tol` only by an operator's own rounding.
template <class T>
std::optional<warning> rounding_warning(const std::vector<double>& residuals, std::optional<double> tol) {
  const double worst = residuals.empty() ? 0 : std::ranges::max(residuals);
  if (worst <= 100 * std::max(tol.value_or(0), default_tol<T>)) return std::nullopt;
  return warning{
      warning_kind::approximate,
      concat("the operator's products round too coarsely: a value may be off by ", worst, " of itself")};
}

/// Works on the shorter side where it can, which for a wide table in one piece is that of the rows.
template <dense_kernels<double> K>
class table_lanczos {
 public:
  /// Collective.
  table_lanczos(const context<K>& where, table_operator z)
      : where_(where), z_(std::move(z)), by_rows_(where.ranks.is_alone() && z_.adjoint && z_.rows < z_.cols) {
    z_.step_seconds = where.ranks.largest(z_.step_seconds);
    z_.gram_matrix.seconds = where.ranks.largest(z_.gram_matrix.seconds);
    z_.gram_matrix.rounding = where.ranks.largest(z_.gram_matrix.rounding);
    if (!z_.is_foreign) return;
    require(where.ranks.all(are_adjoint(where.k, z_.rows, z_.cols, z_.apply, z_.adjoint)),
            "the operator's apply_adjoint is not the adjoint of its apply");
  }

  template <class T>
  [[nodiscard]] lanczos_plan plan(index_t count, const auto& options) const {
    lanczos_plan plan = lanczos_plan::of<T>(by_rows_ ? z_.rows : z_.cols, count, options).on(z_);
    plan.is_factored = true;
    return plan;
  }

  /// Collective. The values are the squares of Z's singular values. Nothing if the steps run out.
  [[nodiscard]] std::optional<eigenpairs> solve(const lanczos_plan& plan,
                                                const progress_callback& progress) const {
    const K& k = where_.k;
    if (std::optional<eigenpairs> pairs = solve_formed(plan, progress)) return pairs;
    const block_product own = by_rows_ ? composed(k, z_.adjoint, z_.cols, z_.apply) : z_.gram;
    return solve_on_first_rank(where_, plan.size, own, [&](const block_product& product) {
      std::optional<eigenpairs> pairs = lanczos<K>(k, product, plan, {progress, "Lanczos"}).run();
      if (pairs && z_.is_foreign) certify(k, product, plan, *pairs);
      return pairs;
    });
  }

  /// Z's first right singular vectors, as a working matrix.
  [[nodiscard]] buffer<double> right_vectors(const eigenpairs& pairs, index_t count) const {
    const matrix_ref<const double> own = pairs.vectors.cref().middle_cols(0, count);
    return by_rows_ ? orthonormal(image(z_.adjoint, z_.cols, own)) : working_copy(where_.k, own);
  }

  /// The left ones. Over ranks they are this rank's rows, and still need to be made orthonormal.
  [[nodiscard]] buffer<double> left_vectors(const eigenpairs& pairs, index_t count) const {
    const matrix_ref<const double> own = pairs.vectors.cref().middle_cols(0, count);
    if (by_rows_) return working_copy(where_.k, own);
    buffer<double> left = image(z_.apply, z_.rows, own);
    return where_.ranks.is_alone() ? orthonormal(std::move(left)) : std::move(left);
  }

 private:
  /// On Z'Z itself. Nothing unless forming it pays, and leaves the last value enough digits.
  [[nodiscard]] std::optional<eigenpairs> solve_formed(lanczos_plan plan,
                                                       const progress_callback& progress) const {
    const index_t vectors = std::min(lanczos_plan::capacity(plan.count, plan.width()), plan.size);
    if (by_rows_ ||
        z_.gram_matrix.seconds >= static_cast<double>(ceil_div(vectors, z_.block_width)) * z_.step_seconds)
      return std::nullopt;
    const K& k = where_.k;
    if (formed_.rows() == 0) formed_ = z_.gram_matrix.form({progress, "Gram matrix"});
    plan.block_width = table_operator().block_width;
    plan.product_seconds = cost_model<K>::product(plan.size, plan.size, sizeof(double), plan.block_width);
    plan.is_factored = false;
    const block_product own = [&](const matrix_ref<const double>& x, const matrix_ref<double>& out) {
      gemm(k, adjoint(formed_.cref()), as_is(x), out, assigning);
    };
    std::optional<eigenpairs> pairs =
        solve_on_first_rank(where_, plan.size, own, [&](const block_product& product) {
          return lanczos<K>(k, product, plan, {progress, "Lanczos"}).run();
        });
    if (pairs && pairs->values.back() * plan.tol <= z_.gram_matrix.rounding * pairs->values.front())
      return std::nullopt;
    return pairs;
  }

  [[nodiscard]] buffer<double> image(const block_product& product, index_t rows,
                                     const matrix_ref<const double>& x) const {
    buffer<double> out = working_matrix<double>(where_.k, rows, x.cols);
    product(x, out.ref());
    return out;
  }

  /// In order, so that a large value's vector does not take on a small one's errors.
  [[nodiscard]] buffer<double> orthonormal(buffer<double> columns) const {
    orthonormalize_last(where_.k, columns.ref(), columns.cols());
    return columns;
  }

  const context<K>& where_;
  table_operator z_;
  bool by_rows_;
  mutable buffer<double> formed_;  // Kept for a further solve.
};

}  // namespace paraxis::detail
