#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>

#include "paraxis/core/scalar.hpp"
#include "paraxis/kmeans/batched/lockstep_fit.hpp"

// Frames every table of a batch without waiting for the host.
namespace paraxis::detail {

/// The sums are of differences from the column's first value.
struct column_tally {
  double minimum;
  double maximum;
  double sum = 0;
  double squares = 0;

  constexpr void add(const column_tally& more) {
    *this = {std::min(minimum, more.minimum), std::max(maximum, more.maximum), sum + more.sum,
             squares + more.squares};
  }
};

struct tally_chunk {
  using result = column_tally;

  template <class T>
  PARAXIS_HOST_DEVICE column_tally operator()(const lockstep_fit<T>& fit, index_t first, index_t end,
                                              index_t col) const {
    return fit.table.values.visit([=](const auto& stored) {
      const auto origin = static_cast<double>(stored(0, col));
      column_tally tally{origin, origin};
      for (index_t row = first; row < end; ++row) {
        const auto value = static_cast<double>(stored(row, col));
        tally.add({value, value, value - origin, (value - origin) * (value - origin)});
      }
      return tally;
    });
  }
};

/// Gives a table the frame and the variance that `cluster_rows` would. One that is not finite, or whose
/// squares may have left the range of double, is dropped. There is one item.
struct frame_table {
  matrix_ref<const column_tally> tallies;

  template <class T, class Team>
  PARAXIS_HOST_DEVICE void operator()(lockstep_fit<T>& fit, index_t /*item*/, const Team& team) const {
    const index_t cols = fit.table.cols();
    const index_t chunks = row_chunks(fit.table.rows()).count();
    const auto rows = static_cast<double>(fit.table.rows());
    double widest = 0;
    double variance = 0;
    for (const index_t col : share(team, cols)) {
      column_tally all = tallies(fit.number * chunks, col);
      for (index_t chunk = 1; chunk < chunks; ++chunk) all.add(tallies(fit.number * chunks + chunk, col));
      const double offset = all.sum / rows;
      const double base = std::same_as<T, float> ? 0 : std::min(std::max(0.0, all.minimum), all.maximum);
      fit.frame[col] = static_cast<T>(fit.table(0, col) + offset);
      fit.frame[cols + col] = base;
      fit.magnitudes()[col] = std::max(all.maximum - base, base - all.minimum);
      widest = std::max(widest, all.maximum - all.minimum);
      variance += all.squares / rows - offset * offset;
    }
    widest = team_max(team, widest);
    variance = team_sum(team, variance) / static_cast<double>(cols);
    team.sync();
    if (team.rank() != 0) return;
    if (!is_finite(variance) || widest > 1e100 || (widest > 0 && widest < 1e-100)) {
      fit.phase = fit_phase::dropped;
      return;
    }
    fit.table.scale = widest > 0 ? std::ldexp(1.0, -std::ilogb(widest)) : 1;
    fit.variance = variance * fit.table.distance_scale() * fit.table.distance_scale();
  }
};

}  // namespace paraxis::detail
