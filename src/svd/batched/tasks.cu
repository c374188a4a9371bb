#include "instantiate.hpp"
#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/eigh/ascending.hpp"
#include "paraxis/svd/batched/reduction_tasks.hpp"

namespace paraxis::detail::cuda {

PARAXIS_ENTRY_TASK(flag_failures);
PARAXIS_REAL_TASK(PARAXIS_ENTRY_TASK, swap_with_mirror);
PARAXIS_REAL_TASK(PARAXIS_ITEM_TASK, load_matrices);
PARAXIS_ITEM_TASK(load_matrices<std::complex<float>>);
PARAXIS_ITEM_TASK(load_matrices<std::complex<double>>);
PARAXIS_REAL_TASK(PARAXIS_ITEM_TASK, store_results);
PARAXIS_ITEM_TASK(store_results<std::complex<float>>);
PARAXIS_ITEM_TASK(store_results<std::complex<double>>);

}  // namespace paraxis::detail::cuda
