#pragma once

#include <algorithm>
#include <cstdlib>
#include <initializer_list>

#include "paraxis/core/resources.hpp"

namespace paraxis::detail::mpi {

/// Unasked, Open MPI 4 binds each of one or two ranks to a single core. This gives the calling thread, and
/// those that it starts, the launcher's cores instead. A binding that the user asked for stays. Returns
/// whether it changed anything.
inline bool undo_default_binding() {
#ifdef __linux__
  const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
  const auto choices = {"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_cpu_list",
                        "OMPI_MCA_hwloc_base_cpu_set",        "OMPI_MCA_rmaps_base_mapping_policy",
                        "OMPI_MCA_rmaps_base_cpus_per_rank",  "OMPI_MCA_orte_rankfile",
                        "OMPI_MCA_rmaps_rank_file_path"};
  const char* ranks = std::getenv("OMPI_COMM_WORLD_SIZE");
  if (is_set("OMPI_MCA_orte_bound_at_launch") && ranks != nullptr && std::strtol(ranks, nullptr, 10) <= 2 &&
      std::ranges::none_of(choices, is_set)) {
    core_set::of_process(getppid()).bind();
    return true;
  }
#endif
  return false;
}

}  // namespace paraxis::detail::mpi
