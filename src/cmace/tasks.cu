// The tasks of the correlation filters.

#include <cstdint>

#include "instantiate.hpp"
#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/cmace/correntropy_tasks.hpp"
#include "paraxis/cmace/kernels.hpp"
#include "paraxis/cmace/mace_tasks.hpp"
#include "paraxis/cmace/toeplitz_tasks.hpp"

namespace paraxis::detail::cuda {

PARAXIS_ENTRY_TASK(average_power);
PARAXIS_ENTRY_TASK(cut_windows<double>);
PARAXIS_ENTRY_TASK(cut_windows<float>);
PARAXIS_ENTRY_TASK(cut_windows<std::uint8_t>);
PARAXIS_ENTRY_TASK(divide_by_power);
PARAXIS_ENTRY_TASK(fill_roots);
PARAXIS_ENTRY_TASK(fold_each_row);
PARAXIS_ENTRY_TASK(match_spectrum);
PARAXIS_ENTRY_TASK(scale_pixels<double, double>);
PARAXIS_ENTRY_TASK(scale_pixels<double, float>);
PARAXIS_ENTRY_TASK(scale_pixels<float, double>);
PARAXIS_ENTRY_TASK(scale_pixels<std::uint8_t, double>);
PARAXIS_ENTRY_TASK(start_lattice);
PARAXIS_ENTRY_TASK(tabulate_bumps);
PARAXIS_ENTRY_TASK(widen_filter);
PARAXIS_ENTRY_TASK(write_factors);

PARAXIS_ITEM_TASK(advance_lattice);
PARAXIS_ITEM_TASK(count_other_levels);
PARAXIS_ITEM_TASK(gather_bumps);
PARAXIS_ITEM_TASK(measure_peaks);
PARAXIS_ITEM_TASK(sum_kernel_by_diagonal);
PARAXIS_ITEM_TASK(sum_kernel_by_lag);
PARAXIS_ITEM_TASK(sum_responses<double>);
PARAXIS_ITEM_TASK(sum_responses<float>);
PARAXIS_ITEM_TASK(weigh_pixels<double>);
PARAXIS_ITEM_TASK(weigh_pixels<float>);
PARAXIS_ITEM_TASK(weigh_pixels<std::uint8_t>);

/// The table stays in the card's cache.
void look_up(const executor& k, const matrix_ref<const std::uint8_t>& images, const double* table,
             double* sums) {
  k.for_items(images.rows, sum_responses<std::uint8_t>{images, table, {}, nullptr, sums});
}

void run_task(const executor& k, const compare_signal_pair& task) {
  k.for_items(1, task);
}

void run_task(const executor& k, const normal_draws& task) {
  k.for_entries(task.to.cols, task.to.rows, task);
}

}  // namespace paraxis::detail::cuda
