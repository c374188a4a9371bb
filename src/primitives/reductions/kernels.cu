#include "instantiate.hpp"
#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/primitives/reductions/cuda/columns.cuh"
#include "paraxis/primitives/reductions/cuda/write_table.cuh"
#include "paraxis/primitives/reductions/missing_tasks.hpp"

namespace paraxis::detail::cuda {

PARAXIS_FOR_REALS(total_columns);
PARAXIS_FOR_REALS(find_non_finite);
PARAXIS_FOR_REALS(root_weights);
PARAXIS_INSTANTIATE(write_table<float, float>);
PARAXIS_INSTANTIATE(write_table<float, double>);
PARAXIS_INSTANTIATE(write_table<double, float>);
PARAXIS_INSTANTIATE(write_table<double, double>);

PARAXIS_ENTRY_TASK(fill_gaps<float>);
PARAXIS_ENTRY_TASK(fill_gaps<double>);
PARAXIS_ITEM_TASK(gather_present<float>);
PARAXIS_ITEM_TASK(gather_present<double>);

}  // namespace paraxis::detail::cuda
