#include "instantiate.hpp"
#include "paraxis/kmeans/batched/average_tasks.hpp"
#include "paraxis/kmeans/batched/cuda/lockstep_search.cuh"
#include "paraxis/kmeans/batched/frame_tasks.hpp"
#include "paraxis/kmeans/batched/seed_tasks.hpp"
#include "paraxis/kmeans/batched/step_tasks.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define PARAXIS_LOCKSTEP_TASKS(T)                            \
  PARAXIS_ENTRY_TASK(each_column_chunk<T, tally_chunk>);     \
  PARAXIS_ENTRY_TASK(each_column_chunk<T, measure_chunk>);   \
  PARAXIS_ITEM_TASK(each_fit<T, frame_table>);               \
  PARAXIS_ITEM_TASK(each_fit<T, take_given_centroid>);       \
  PARAXIS_ITEM_TASK(each_fit<T, begin_seeding<T>>);          \
  PARAXIS_ITEM_TASK(each_fit<T, draw_trial<T>>);             \
  PARAXIS_ITEM_TASK(each_fit<T, try_trials<T>>);             \
  PARAXIS_ITEM_TASK(each_fit<T, keep_trial<T>>);             \
  PARAXIS_ITEM_TASK(each_fit<T, begin_start>);               \
  PARAXIS_ITEM_TASK(each_fit<T, restart_empty_clusters>);    \
  PARAXIS_ITEM_TASK(each_fit<T, move_centroid>);             \
  PARAXIS_ITEM_TASK(each_fit<T, count_step>);                \
  PARAXIS_ITEM_TASK(each_fit<T, limit_shift>);               \
  PARAXIS_ITEM_TASK(each_fit<T, end_step>);                  \
  PARAXIS_ITEM_TASK(each_fit<T, take_random_row>);           \
  PARAXIS_ITEM_TASK(each_fit<T, begin_averaging<T>>);        \
  PARAXIS_ITEM_TASK(each_fit<T, gather_own_batch<T>>);       \
  PARAXIS_ITEM_TASK(each_fit<T, take_own_sides<T>>);         \
  PARAXIS_ITEM_TASK(each_fit<T, average_own_batch<T>>);      \
  PARAXIS_ITEM_TASK(each_fit<T, arrange_own_halves<T>>);     \
  PARAXIS_ITEM_TASK(each_fit<T, price_own_clusters<T>>);     \
  PARAXIS_ITEM_TASK(each_fit<T, relocate_own_centroids<T>>); \
  PARAXIS_ITEM_TASK(each_fit<T, find_worst_row>);            \
  PARAXIS_ITEM_TASK(each_fit<T, undo_trial_step>);           \
  PARAXIS_ITEM_TASK(each_fit<T, end_start<T>>)
// NOLINTEND(bugprone-macro-parentheses)

namespace paraxis::detail::cuda {

PARAXIS_FOR_REALS(search_in_lockstep);
PARAXIS_LOCKSTEP_TASKS(float);
PARAXIS_LOCKSTEP_TASKS(double);

}  // namespace paraxis::detail::cuda
