#include "matrix_flags.hpp"

#include <utility>

#include "console.hpp"

namespace cli {

std::vector<flag_group> weighted_matrix_flags(flag_group own, matrix_settings& settings) {
  own.flags.push_back(json_flag(settings.json));
  return {std::move(own), selection_flags(settings.table), reading_flags(settings.table),
          backend_flags(settings.backend)};
}

std::vector<flag_group> matrix_flags(flag_group own, matrix_settings& settings) {
  std::vector<flag_group> groups = weighted_matrix_flags(std::move(own), settings);
  for (flag_group& group : groups)
    std::erase_if(group.flags, [](const flag& common) { return common.name == "--weights"; });
  return groups;
}

void jacobi_settings::note_unused(const std::string& method) const {
  if (ordering) print_note("--ordering has no effect on --method " + method);
  if (max_sweeps) print_note("--max-sweeps has no effect on --method " + method);
}

flag ordering_flag(jacobi_settings& settings) {
  using paraxis::pair_ordering;
  return choice_flag<pair_ordering>("--ordering",
                                    "Of the rotations (default cyclic on a CPU, round-robin on a GPU)",
                                    settings.ordering, {pair_ordering::cyclic, pair_ordering::round_robin});
}

flag max_sweeps_flag(jacobi_settings& settings) {
  return number_flag<int>("--max-sweeps", "N", "Fail if the rotations need more sweeps (default 60)",
                          settings.max_sweeps, 1);
}

flag rank_tolerance_flag(std::optional<double>& tolerance) {
  return number_flag<double>("--rank-tolerance", "SHARE",
                             "A singular value counts towards the rank above this share of the first",
                             tolerance);
}

flag check_flag(bool& check) {
  return switch_flag("--check", "Measure the factors' residual and orthogonality", check);
}

void note_unused_seed(const backend_settings& settings) {
  if (settings.seed != 0) print_note("--seed has no effect here: this run makes no random choice");
}

}  // namespace cli
