#include "instantiate.hpp"
#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/primitives/rotations/cuda/short_columns.cuh"
#include "paraxis/primitives/rotations/cuda/tsqr.cuh"
#include "paraxis/primitives/rotations/givens_task.hpp"
#include "paraxis/primitives/rotations/householder_tasks.hpp"

namespace paraxis::detail::cuda {

using complex = complex_number<double>;

PARAXIS_FOR_REALS(tsqr);
PARAXIS_FOR_PLAIN_TYPES(reflect_directly);

PARAXIS_ENTRY_TASK(rotate_pairs<float>);
PARAXIS_ENTRY_TASK(rotate_pairs<double>);
PARAXIS_ITEM_TASK(choose_pivot<double>);
PARAXIS_ITEM_TASK(choose_pivot<complex>);
PARAXIS_ITEM_TASK(downdate_norms<double>);
PARAXIS_ITEM_TASK(downdate_norms<complex>);
PARAXIS_PLAIN_TASK(PARAXIS_ENTRY_TASK, copy_reflectors);
PARAXIS_PLAIN_TASK(PARAXIS_ITEM_TASK, form_wy_factor);
PARAXIS_PLAIN_TASK(PARAXIS_ITEM_TASK, make_reflector);
PARAXIS_PLAIN_TASK(PARAXIS_ITEM_TASK, symmetrize_update);

}  // namespace paraxis::detail::cuda
