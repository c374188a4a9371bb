#pragma once

#include <optional>
#include <string>

#include "outcome.hpp"

namespace paraxis::bench {

struct peer_run {
  double seconds = 0;
  double error = 0;
  std::string description;  ///< Its version, and its BLAS kernel or GPU.
  std::string handicap;     ///< Why a ratio against it does not count; empty if it does.
};

/// The usual kind of row: our time and error, beside a peer's and a target if there are any.
struct comparison {
  double seconds = 0;
  double error = 0;
  std::optional<double> gb_per_second{};
  std::optional<peer_run> peer{};
  std::string target{};
  std::string verdict{};
  std::string notes{};
};

outcome outcome_of(const comparison& result);

inline std::string yes_or_no(bool met) {
  return met ? "yes" : "NO";
}

}  // namespace paraxis::bench
