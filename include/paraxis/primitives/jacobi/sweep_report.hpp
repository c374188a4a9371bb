#pragma once

namespace paraxis::detail {

/// How Jacobi's method went.
struct sweep_report {
  int sweeps = 0;
  double off_norm = 0;
};

}  // namespace paraxis::detail
