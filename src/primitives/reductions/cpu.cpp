#include "paraxis/primitives/reductions/kernels.hpp"

#include "instantiate.hpp"
#include "paraxis/primitives/reductions/cpu/columns.hpp"

namespace paraxis::detail::cpu {

PARAXIS_FOR_REALS(total_columns);
PARAXIS_FOR_REALS(find_non_finite);
PARAXIS_FOR_REALS(root_weights);
PARAXIS_INSTANTIATE(write_table<float, float>);
PARAXIS_INSTANTIATE(write_table<float, double>);
PARAXIS_INSTANTIATE(write_table<double, float>);
PARAXIS_INSTANTIATE(write_table<double, double>);

}  // namespace paraxis::detail::cpu
