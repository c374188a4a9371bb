#pragma once

#include <span>

namespace paraxis::detail::cpu {

struct inverse_transform {
  const double* gains;  ///< The spectrum of a filter to correlate with, if any.
  double* to;
};

struct fourier_job {
  double* values;
  bool is_signal;  ///< Then it is first transformed, in place. If not, it is a spectrum.
  std::span<const inverse_transform> inverses;  ///< Only the last may overwrite the values.
  const double* lane_roots;
};

}  // namespace paraxis::detail::cpu
