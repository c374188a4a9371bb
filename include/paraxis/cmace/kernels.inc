// The one kernel that only the filters need. kernels.hpp declares it for each executor.

/// Each image's sum over its pixels of table[pixel * grey_levels + value]. All is resident.
void look_up(const executor& /*on*/, const matrix_ref<const std::uint8_t>& images, const double* table,
             double* sums);
