#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "least_work.hpp"

namespace paraxis::bench {

struct peer_run {
  std::string name;
  double seconds = 0;
  std::optional<double> error{};  ///< Nothing where its answer is the reference.
  std::string description{};      ///< Its version, and its BLAS kernel or GPU.
  std::string handicap{};         ///< Why a ratio against it does not count; empty if it does.
  bool is_ours = false;           ///< paraxis run in another way, so neither a win nor a loss.
};

/// Its message is the name of a library that is not installed.
struct absent_peer : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A target other than a ratio to the fastest peer.
struct condition {
  std::string text;
  std::optional<bool> is_met;  ///< Nothing where this machine cannot tell.
};

inline condition at_most(const std::string& text, std::optional<double> measured, double limit) {
  return {text, measured ? std::optional(*measured <= limit) : std::nullopt};
}

/// What a row has measured. Ratios, shares and verdicts are worked out in scoreboard/.
struct outcome {
  double seconds = 0;
  double error = 0;
  std::optional<double> peak_bytes{};
  least_work work{};
  double steps = 1;              ///< How many steps of an iteration the time covers.
  std::optional<int> threads{};  ///< Where the row's place does not say.
  std::optional<double> target_ratio{};
  std::optional<double> inertia_ratio{};  ///< That of our centroids over that of the peer's.
  std::vector<condition> conditions{};
  std::vector<peer_run> peers{};
  std::vector<std::string> absent{};
  std::vector<std::string> notes{};

  /// Adds the `peer_run` that `time` returns, or names the library that it lacks.
  template <class Time>
  void add_peer(const Time& time) {
    try {
      peers.push_back(time());
    } catch (const absent_peer& missing) {
      absent.emplace_back(missing.what());
    }
  }
};

}  // namespace paraxis::bench
