#include "instantiate.hpp"
#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/kmeans/lloyd_tasks.hpp"
#include "paraxis/kmeans/relocation_tasks.hpp"
#include "paraxis/kmeans/scores/tasks.hpp"
#include "paraxis/kmeans/seeding_tasks.hpp"

namespace paraxis::detail::cuda {

// Lloyd's steps
PARAXIS_ENTRY_TASK(fill_values<double>);
PARAXIS_ENTRY_TASK(fill_values<float>);
PARAXIS_ENTRY_TASK(fill_values<int>);
PARAXIS_ENTRY_TASK(fill_values<index_t>);
PARAXIS_ENTRY_TASK(fill_values<lloyd_status>);
PARAXIS_ENTRY_TASK(take_roots<float>);
PARAXIS_ENTRY_TASK(take_roots<double>);
PARAXIS_ITEM_TASK(find_farthest);
PARAXIS_ITEM_TASK(find_outside<int>);
PARAXIS_ITEM_TASK(find_outside<float>);
PARAXIS_ITEM_TASK(find_outside<double>);
PARAXIS_ITEM_TASK(limit_shifts<float>);
PARAXIS_ITEM_TASK(limit_shifts<double>);
PARAXIS_ITEM_TASK(measure_lengths<float>);
PARAXIS_ITEM_TASK(measure_lengths<double>);
PARAXIS_ITEM_TASK(move_centroids<float>);
PARAXIS_ITEM_TASK(move_centroids<double>);
PARAXIS_ITEM_TASK(take_farthest<float>);
PARAXIS_ITEM_TASK(take_farthest<double>);
template void executor::for_items_then(index_t, const move_centroids<float>&, const conclude_step&) const;
template void executor::for_items_then(index_t, const move_centroids<double>&, const conclude_step&) const;

// Moving averages
PARAXIS_ENTRY_TASK(arrange_halves<float>);
PARAXIS_ENTRY_TASK(arrange_halves<double>);
PARAXIS_ENTRY_TASK(forget_history<float>);
PARAXIS_ENTRY_TASK(forget_history<double>);
PARAXIS_ITEM_TASK(average_batch<float>);
PARAXIS_ITEM_TASK(average_batch<double>);
PARAXIS_ITEM_TASK(gather_batch<float>);
PARAXIS_ITEM_TASK(gather_batch<double>);
PARAXIS_ITEM_TASK(price_clusters<float>);
PARAXIS_ITEM_TASK(price_clusters<double>);
PARAXIS_ITEM_TASK(relocate_centroids<float>);
PARAXIS_ITEM_TASK(relocate_centroids<double>);
PARAXIS_ITEM_TASK(take_sides<float>);
PARAXIS_ITEM_TASK(take_sides<double>);

// Seeding
PARAXIS_ENTRY_TASK(adopt_nearer);
PARAXIS_ENTRY_TASK(pick_rows);
PARAXIS_ENTRY_TASK(gather_rows<float>);
PARAXIS_ENTRY_TASK(gather_rows<double>);
PARAXIS_ITEM_TASK(weigh_chunks);
PARAXIS_ITEM_TASK(draw_rows<float>);
PARAXIS_ITEM_TASK(draw_rows<double>);
PARAXIS_ITEM_TASK(keep_best_trial<float>);
PARAXIS_ITEM_TASK(keep_best_trial<double>);

// Scores
PARAXIS_ENTRY_TASK(draw_by_cluster);
PARAXIS_ENTRY_TASK(find_worst_overlap);
PARAXIS_ENTRY_TASK(take_silhouettes);
PARAXIS_ENTRY_TASK(gather_positions<float>);
PARAXIS_ENTRY_TASK(gather_positions<double>);
PARAXIS_ENTRY_TASK(measure_from_means<float>);
PARAXIS_ENTRY_TASK(measure_from_means<double>);
PARAXIS_ITEM_TASK(find_largest_label);

}  // namespace paraxis::detail::cuda
