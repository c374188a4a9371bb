#pragma once

#include <optional>
#include <string>

#include "command.hpp"
#include "dataset.hpp"

// What pca, svd and eigh share for finding only their leading values.
namespace cli {

/// Whether Lanczos may run.
template <class Options>
bool may_iterate(const Options& options) {
  using methods = decltype(options.method);
  return options.method == methods::automatic || options.method == methods::lanczos;
}

struct leading_settings {
  std::optional<double> tol;
  std::optional<index_t> max_iterations;
  std::optional<index_t> oversampling;
  std::optional<index_t> power_steps;

  /// Notes the flags that have no effect on the method. One that `sweeps` takes `--tol` too.
  template <class Options>
  void apply_to(Options& options, bool sweeps = false) const {
    bool is_randomized = false;
    options.tol = tol;
    options.max_iterations = max_iterations.value_or(options.max_iterations);
    if constexpr (requires { options.power_steps; }) {
      is_randomized = options.method == decltype(options.method)::randomized;
      options.oversampling = oversampling.value_or(options.oversampling);
      options.power_steps = power_steps.value_or(options.power_steps);
    }
    note_unused(spelling_of(options.method), may_iterate(options), sweeps, is_randomized);
  }

 private:
  void note_unused(const std::string& method, bool iterates, bool sweeps, bool is_randomized) const;
};

/// For eigh: `--tol` and `--max-iter`.
flag_group lanczos_flags(leading_settings& settings);

/// For pca and svd: also `--find-rank`, and the randomized method's.
flag_group leading_flags(leading_settings& settings, bool& find_rank);

/// Makes a sparse table dense if the method needs that, or if that is cheap and serves it better.
template <class Options>
void suit_method(dataset& data, const Options& options, bool wants_all) {
  if (!may_iterate(options)) return data.make_dense("--method " + spelling_of(options.method));
  if (options.method != decltype(options.method)::automatic) return;
  if (data.is_tiny() || (wants_all && data.may_be_dense()))
    data.make_dense("finding all the values, and not a few --components,");
}

}  // namespace cli
