#pragma once

#include <optional>
#include <paraxis/svd.hpp>
#include <string>
#include <vector>

#include "backend.hpp"
#include "command.hpp"
#include "table_flags.hpp"

// Flags that svd, eigh, bidiag, tridiag and lstsq share.
namespace cli {

struct matrix_settings {
  table_settings table;
  backend_settings backend;
  bool json = false;
};

/// A command's `own` flags, then `--json` and the common ones.
std::vector<flag_group> weighted_matrix_flags(flag_group own, matrix_settings& settings);

/// The same, with `--weights` refused.
std::vector<flag_group> matrix_flags(flag_group own, matrix_settings& settings);

struct jacobi_settings {
  std::optional<paraxis::pair_ordering> ordering;
  std::optional<int> max_sweeps;

  /// Notes that the flags have no effect, unless the method rotates.
  template <class Options>
  void apply_to(Options& options, bool rotates) const {
    if (!rotates) return note_unused(spelling_of(options.method));
    options.ordering = ordering;
    options.max_sweeps = max_sweeps.value_or(options.max_sweeps);
  }

 private:
  void note_unused(const std::string& method) const;
};

flag ordering_flag(jacobi_settings& settings);
flag max_sweeps_flag(jacobi_settings& settings);
flag rank_tolerance_flag(std::optional<double>& tolerance);
flag check_flag(bool& check);

/// For a run that makes no random choice.
void note_unused_seed(const backend_settings& settings);

}  // namespace cli
