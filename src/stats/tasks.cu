#include "instantiate.hpp"
#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/primitives/reductions/missing_tasks.hpp"
#include "paraxis/stats/tasks.hpp"

namespace paraxis::detail::cuda {

PARAXIS_ITEM_TASK(sum_row_squares);
PARAXIS_ITEM_TASK(count_odd_cells<float>);
PARAXIS_ITEM_TASK(count_odd_cells<double>);
PARAXIS_ITEM_TASK(measure_against_axes<float>);
PARAXIS_ITEM_TASK(measure_against_axes<double>);
PARAXIS_ENTRY_TASK(place_sparse_rows<float>);
PARAXIS_ENTRY_TASK(place_sparse_rows<double>);
PARAXIS_ITEM_TASK(count_gaps<float>);
PARAXIS_ITEM_TASK(count_gaps<double>);
PARAXIS_ITEM_TASK(marginal_distances<float>);
PARAXIS_ITEM_TASK(marginal_distances<double>);

}  // namespace paraxis::detail::cuda
