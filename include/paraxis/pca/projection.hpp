#pragma once

#include <vector>

#include "paraxis/data/shape_checks.hpp"
#include "paraxis/pca/model.hpp"
#include "paraxis/primitives/blas/table_products.hpp"
#include "paraxis/primitives/sparse/projection.hpp"

// From a model to scores, and back.
namespace paraxis::detail {

/// A projection's operands as `table_gemm` takes them: resident, and in double. The model keeps them, since
/// making them takes far longer than projecting a few rows.
class prepared_projection {
 public:
  template <class T, table_blas_kernels<T> K>
  prepared_projection(const K& k, const matrix_ref<const T>& factor, const std::vector<column_map>& before,
                      const std::vector<column_map>& after)
      : factor_(lasting_buffer<double>(k, factor.rows, factor.cols)),
        before_(lasting_upload(k, before)),
        after_(lasting_upload(k, after)) {
    write_finite(k, unmapped(factor), factor_.ref());
  }

  template <class T, table_blas_kernels<T> K>
  void apply(const K& k, const widening_ref<T>& x, const matrix_ref<T>& out, const stage& stage) const {
    finite_gemm(k, mapped_table<T>{x, before_.data()}, factor_.cref(), fastest_precision(k, x), after_.data(),
                out, stage);
  }

 private:
  buffer<double> factor_;
  buffer<column_map> before_;
  buffer<column_map> after_;
};

/// out = after(before(x) * factor), for a `factor` on the host that always comes with these maps.
template <class T, table_blas_kernels<T> K>
void project(const K& k, const widening_ref<T>& x, const matrix_ref<const T>& factor,
             const typename pca_model<T>::projection& maps, const matrix_ref<T>& out, const stage& stage) {
  require_shape(out, x.rows, factor.cols, "the output");
  require_apart(x, out);
  maps.prepared.on(k, factor, maps.before, maps.after).apply(k, x, out, stage);
}

/// Collective. A rank without rows may pass any number of columns.
template <class T, class K>
void project_sparse(const context<K>& where, const pca_model<T>& model, const sparse_ref<T>& x,
                    const matrix_ref<T>& out, const stage& stage) {
  const matrix_ref<const T> axes = model.scoring_axes();
  if (x.rows > 0 || where.ranks.is_alone()) require_fitted_columns(x, axes.cols, "the model was fitted to ");
  const auto& maps = model.to_scores;
  model.for_sparse.on(where.k, axes.transposed(), maps.before, maps.after, model.deviations.cref())
      .apply(where, x, out, stage);
}

}  // namespace paraxis::detail
