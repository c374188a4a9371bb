// The kernels that only the filters need. kernels.hpp declares them for each executor.

/// Each image's sum over its pixels of table[pixel * grey_levels + value]. All is resident.
void look_up(const executor& /*on*/, const matrix_ref<const std::uint8_t>& images, const double* table,
             double* sums);

/// Tasks that a CPU runs a vector at a time.
void run_task(const executor& /*on*/, const compare_signal_pair& task);
void run_task(const executor& /*on*/, const normal_draws& task);
