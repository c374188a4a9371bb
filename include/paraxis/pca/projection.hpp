#pragma once

#include <vector>

#include "paraxis/data/shape_checks.hpp"
#include "paraxis/pca/model.hpp"
#include "paraxis/primitives/blas/table_products.hpp"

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
        before_(lasting_maps(k, before)),
        after_(lasting_maps(k, after)) {
    write_finite(k, unmapped(factor), factor_.ref());
  }

  template <class T, table_blas_kernels<T> K>
  void apply(const K& k, const widening_ref<T>& x, const matrix_ref<T>& out, const stage& stage) const {
    finite_gemm(k, mapped_table<T>{x, before_.data()}, factor_.cref(), fastest_precision(k, x), after_.data(),
                out, stage);
  }

 private:
  template <class K>
  static buffer<column_map> lasting_maps(const K& k, const std::vector<column_map>& maps) {
    if (maps.empty()) return {};
    buffer<column_map> resident = lasting_buffer<column_map>(k, 1, std::ssize(maps));
    upload_into(k, maps, resident);
    return resident;
  }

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

}  // namespace paraxis::detail
