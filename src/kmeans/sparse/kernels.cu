#include "instantiate.hpp"
#include "paraxis/kmeans/sparse/batch_tasks.hpp"
#include "paraxis/kmeans/sparse/cuda/cluster_sums.cuh"
#include "paraxis/kmeans/sparse/cuda/multiply_rows.cuh"
#include "paraxis/kmeans/sparse/tasks.hpp"

namespace paraxis::detail::cuda {

PARAXIS_INSTANTIATE(multiply_rows<float, float>);
PARAXIS_INSTANTIATE(multiply_rows<float, double>);
PARAXIS_INSTANTIATE(multiply_rows<double, float>);
PARAXIS_INSTANTIATE(multiply_rows<double, double>);
PARAXIS_FOR_REALS(sum_sparse_clusters);

PARAXIS_ENTRY_TASK(fill_panel<float, float>);
PARAXIS_ENTRY_TASK(fill_panel<float, double>);
PARAXIS_ENTRY_TASK(fill_panel<double, float>);
PARAXIS_ENTRY_TASK(fill_panel<double, double>);
PARAXIS_ENTRY_TASK(list_batch<float>);
PARAXIS_ENTRY_TASK(list_batch<double>);
PARAXIS_ITEM_TASK(square_points<float, float>);
PARAXIS_ITEM_TASK(square_points<float, double>);
PARAXIS_ITEM_TASK(square_points<double, float>);
PARAXIS_ITEM_TASK(square_points<double, double>);
PARAXIS_ITEM_TASK(label_by_estimates<float>);
PARAXIS_ITEM_TASK(label_by_estimates<double>);
PARAXIS_ITEM_TASK(measure_entries<float>);
PARAXIS_ITEM_TASK(measure_entries<double>);
PARAXIS_ITEM_TASK(measure_points<float>);
PARAXIS_ITEM_TASK(measure_points<double>);
PARAXIS_ITEM_TASK(project_centroids<float>);
PARAXIS_ITEM_TASK(project_centroids<double>);
PARAXIS_ITEM_TASK(rank_by_estimates<float>);
PARAXIS_ITEM_TASK(rank_by_estimates<double>);
PARAXIS_ITEM_TASK(root_estimates<float>);
PARAXIS_ITEM_TASK(root_estimates<double>);
PARAXIS_ITEM_TASK(take_sparse_sides<float>);
PARAXIS_ITEM_TASK(take_sparse_sides<double>);
PARAXIS_ITEM_TASK(try_estimates<float>);
PARAXIS_ITEM_TASK(try_estimates<double>);

}  // namespace paraxis::detail::cuda
