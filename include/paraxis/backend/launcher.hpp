#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include "paraxis/backend/cpu/configuration.hpp"
#include "paraxis/backend/mpi/binding.hpp"
#include "paraxis/core/resources.hpp"

// This header needs no MPI.

namespace paraxis {
inline namespace PARAXIS_CONFIGURATION {

/// By default, Open MPI 4 binds each of one or two ranks to a single core. This gives the calling thread, and
/// the threads that it starts, all of the launcher's cores, and sets OpenMP's thread count to match. Call it
/// first in `main` if a rank reads or computes without a `distributed` back end.
///
/// Returns whether it undid a binding. One that the user asked for stays.
inline bool use_launcher_cores() {
  const bool was_bound = detail::mpi::undo_default_binding();
#ifdef _OPENMP
  if (was_bound) omp_set_num_threads(detail::default_threads());
#endif
  return was_bound;
}

}  // namespace PARAXIS_CONFIGURATION
}  // namespace paraxis

PARAXIS_END_HEADER
