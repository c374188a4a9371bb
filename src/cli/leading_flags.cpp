#include "leading_flags.hpp"

#include <utility>

#include "console.hpp"

namespace cli {

void leading_settings::note_unused(const std::string& method, bool iterates, bool sweeps,
                                   bool is_randomized) const {
  const std::initializer_list<std::pair<bool, const char*>> flags{
      {tol && !iterates && !sweeps, "--tol"},
      {max_iterations && !iterates, "--max-iter"},
      {oversampling && !is_randomized, "--oversampling"},
      {power_steps && !is_randomized, "--power-steps"}};
  for (const auto& [is_unused, name] : flags) {
    if (is_unused) print_note(sentence(name, " has no effect on --method ", method));
  }
}

flag_group lanczos_flags(leading_settings& settings) {
  return {"Finding a few values",
          {number_flag<double>(
               "--tol", "T", "Lanczos' largest relative residual (default 3e-11; 3e-7 in f32)", settings.tol),
           number_flag<index_t>("--max-iter", "N", "Fail if Lanczos needs more steps (default 1000)",
                                settings.max_iterations, 1)}};
}

flag_group leading_flags(leading_settings& settings, bool& find_rank) {
  flag_group group = lanczos_flags(settings);
  group.flags.insert(
      group.flags.end(),
      {switch_flag("--find-rank", "Find all the values even so, which gives the rank", find_rank),
       number_flag<index_t>("--oversampling", "N", "The randomized method's spare vectors (default 10)",
                            settings.oversampling),
       number_flag<index_t>("--power-steps", "N", "The randomized method's rounds (default 4)",
                            settings.power_steps)});
  return group;
}

}  // namespace cli
