// The tasks of the correlation filters.

#include <cstdint>

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/cmace/correntropy_tasks.hpp"
#include "paraxis/cmace/mace_tasks.hpp"
#include "paraxis/cmace/toeplitz_tasks.hpp"

namespace paraxis::detail::cuda {

template void kernels::for_entries(index_t, index_t, const add_gaussian_noise&) const;
template void kernels::for_entries(index_t, index_t, const average_power&) const;
template void kernels::for_entries(index_t, index_t, const cut_windows<double>&) const;
template void kernels::for_entries(index_t, index_t, const cut_windows<float>&) const;
template void kernels::for_entries(index_t, index_t, const cut_windows<std::uint8_t>&) const;
template void kernels::for_entries(index_t, index_t, const divide_by_power&) const;
template void kernels::for_entries(index_t, index_t, const fill_gaussian&) const;
template void kernels::for_entries(index_t, index_t, const fill_roots&) const;
template void kernels::for_entries(index_t, index_t, const finish_lattice&) const;
template void kernels::for_entries(index_t, index_t, const fold_each_row&) const;
template void kernels::for_entries(index_t, index_t, const fourier_pass&) const;
template void kernels::for_entries(index_t, index_t, const match_spectrum&) const;
template void kernels::for_entries(index_t, index_t, const scale_pixels<double, double>&) const;
template void kernels::for_entries(index_t, index_t, const scale_pixels<double, float>&) const;
template void kernels::for_entries(index_t, index_t, const scale_pixels<float, double>&) const;
template void kernels::for_entries(index_t, index_t, const scale_pixels<std::uint8_t, double>&) const;
template void kernels::for_entries(index_t, index_t, const start_lattice&) const;
template void kernels::for_entries(index_t, index_t, const tabulate_bumps&) const;
template void kernels::for_entries(index_t, index_t, const widen_filter&) const;

template void kernels::for_items(index_t, const advance_lattice&) const;
template void kernels::for_items(index_t, const compare_rows&) const;
template void kernels::for_items(index_t, const gather_bumps&) const;
template void kernels::for_items(index_t, const measure_images&) const;
template void kernels::for_items(index_t, const measure_peaks&) const;
template void kernels::for_items(index_t, const sum_kernel_by_diagonal&) const;
template void kernels::for_items(index_t, const sum_kernel_by_lag&) const;
template void kernels::for_items(index_t, const sum_responses<double>&) const;
template void kernels::for_items(index_t, const sum_responses<float>&) const;
template void kernels::for_items(index_t, const weigh_pixels<double>&) const;
template void kernels::for_items(index_t, const weigh_pixels<float>&) const;
template void kernels::for_items(index_t, const weigh_pixels<std::uint8_t>&) const;

/// The table stays in the card's cache.
void kernels::look_up(const matrix_ref<const std::uint8_t>& images, const double* table, double* sums) const {
  for_items(images.rows, sum_responses<std::uint8_t>{images, table, {}, nullptr, sums});
}

}  // namespace paraxis::detail::cuda
