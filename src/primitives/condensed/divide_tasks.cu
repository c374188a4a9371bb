#include "instantiate.hpp"
#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/primitives/condensed/divide/deflation_tasks.hpp"
#include "paraxis/primitives/condensed/divide/leaf_tasks.hpp"
#include "paraxis/primitives/condensed/divide/merge_tasks.hpp"

namespace paraxis::detail::cuda {

PARAXIS_PLAIN_TASK(PARAXIS_ITEM_TASK, load_diagonals);
PARAXIS_REAL_TASK(PARAXIS_ITEM_TASK, solve_leaves);
PARAXIS_REAL_TASK(PARAXIS_ENTRY_TASK, find_keys);
PARAXIS_REAL_TASK(PARAXIS_ITEM_TASK, sort_poles);
PARAXIS_REAL_TASK(PARAXIS_ITEM_TASK, find_roots);
PARAXIS_REAL_TASK(PARAXIS_ITEM_TASK, find_exact_z);
PARAXIS_REAL_TASK(PARAXIS_ITEM_TASK, write_mixtures);
PARAXIS_REAL_TASK(PARAXIS_ENTRY_TASK, copy_unmixed);
PARAXIS_REAL_TASK(PARAXIS_ITEM_TASK, order_values);
PARAXIS_PLAIN_TASK(PARAXIS_ENTRY_TASK, gather_vectors);

}  // namespace paraxis::detail::cuda
