#include "paraxis/primitives/sparse/tasks.hpp"

#include "instantiate.hpp"
#include "paraxis/backend/cuda/teams.cuh"

namespace paraxis::detail::cuda {

PARAXIS_ITEM_TASK(check_structure);
PARAXIS_ENTRY_TASK(lower_offsets);
PARAXIS_ENTRY_TASK(renumber_indices);
PARAXIS_ENTRY_TASK(count_distinct);
PARAXIS_ENTRY_TASK(pack_strip);
PARAXIS_ENTRY_TASK(unpack_sums);
PARAXIS_ITEM_TASK(count_pairs);
PARAXIS_ENTRY_TASK(unpack_pair_sums);
PARAXIS_ITEM_TASK(dot_columns);
PARAXIS_ENTRY_TASK(add_columns_product);

PARAXIS_ENTRY_TASK(merge_repeats<float>);
PARAXIS_ENTRY_TASK(merge_repeats<double>);
PARAXIS_ENTRY_TASK(complete_columns<float>);
PARAXIS_ENTRY_TASK(complete_columns<double>);
PARAXIS_ENTRY_TASK(prescale_values<float>);
PARAXIS_ENTRY_TASK(prescale_values<double>);
PARAXIS_ITEM_TASK(total_stored<float>);
PARAXIS_ITEM_TASK(total_stored<double>);
PARAXIS_ENTRY_TASK(find_non_finite_entries<float>);
PARAXIS_ENTRY_TASK(find_non_finite_entries<double>);
PARAXIS_ENTRY_TASK(expand_columns<float>);
PARAXIS_ENTRY_TASK(expand_columns<double>);

}  // namespace paraxis::detail::cuda
