#include "paraxis/primitives/reductions/cuda/columns.cuh"

namespace paraxis::detail::cuda {

template std::vector<column_total> kernels::total_columns(const mapped_table<float>&, const stage&) const;
template std::optional<cell> kernels::find_non_finite(const mapped_table<float>&) const;
template weight_counts kernels::root_weights(const matrix_ref<const float>&, double, double*) const;
template std::vector<column_total> kernels::total_columns(const mapped_table<double>&, const stage&) const;
template std::optional<cell> kernels::find_non_finite(const mapped_table<double>&) const;
template weight_counts kernels::root_weights(const matrix_ref<const double>&, double, double*) const;

}  // namespace paraxis::detail::cuda
