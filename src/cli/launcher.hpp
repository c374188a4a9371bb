#pragma once

#include <cstdlib>
#include <initializer_list>
#include <optional>

#include <paraxis/backend/mpi/binding.hpp>

#include "command.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

// What Open MPI, MPICH and Slurm tell the processes that they start.
namespace cli::launcher {

inline std::optional<int> first_set(std::initializer_list<const char*> variables) {
  for (const char* name : variables) {
    if (const char* value = std::getenv(name)) return to_number<int>(value);
  }
  return std::nullopt;
}

inline std::optional<int> rank() {
  return first_set({"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"});
}

inline bool started_several() {
  return rank() && first_set({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) != 1;
}

/// Undoes a binding to one core that nobody asked for, by which OpenMP has counted its threads.
inline void take_its_cores() {
  [[maybe_unused]] const bool was_bound = paraxis::detail::mpi::undo_default_binding();
#ifdef _OPENMP
  if (was_bound) omp_set_num_threads(paraxis::detail::default_threads());
#endif
}

}  // namespace cli::launcher
