#pragma once

#include <cstdlib>
#include <initializer_list>
#include <optional>

#include "command.hpp"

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

}  // namespace cli::launcher
