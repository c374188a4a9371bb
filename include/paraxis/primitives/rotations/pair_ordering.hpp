#pragma once

#include <algorithm>
#include <string_view>

#include "paraxis/core/index.hpp"

namespace paraxis {

/// The order in which a Jacobi sweep visits every pair of n indices.
enum class pair_ordering {
  round_robin,  ///< Brent and Luk's: n - 1 steps of n / 2 pairs, or n steps if n is odd.
  cyclic,  ///< (0, 1), (0, 2), ..., (1, 2), ..., with pairs that do not interact grouped into 2n - 3 steps.
};

/// The value's name, as C++ spells it.
constexpr std::string_view name_of(pair_ordering ordering) {
  return ordering == pair_ordering::cyclic ? "cyclic" : "round_robin";
}

/// Two rows or two columns, counting from 0.
struct index_pair {
  index_t first = 0;
  index_t second = 0;

  friend constexpr bool operator==(const index_pair&, const index_pair&) = default;
};

namespace detail {

/// A sweep as steps of disjoint pairs. Any thread can work out any pair, with no table.
struct pair_schedule {
  pair_ordering ordering;
  index_t size;
  /// If not 0, only pairs that lie across this index are visited. At least half of the indices are below it.
  index_t across = 0;

  [[nodiscard]] constexpr index_t slots() const { return across > 0 ? across : (size + 1) / 2; }

  [[nodiscard]] constexpr index_t steps() const {
    if (size < 2 || across > 0) return across;
    return ordering == pair_ordering::cyclic ? 2 * size - 3 : 2 * slots() - 1;
  }

  /// The lower index comes first. A slot that rests in this step has two equal ones.
  [[nodiscard]] constexpr index_pair at(index_t step, index_t slot) const {
    if (across > 0) {
      const index_t second = slot + step + (slot + step < across ? across : 0);
      return second < size ? index_pair{slot, second} : index_pair{};
    }
    if (ordering == pair_ordering::cyclic) {
      const index_t first = std::max<index_t>(0, step + 2 - size) + slot;
      return 2 * first <= step ? index_pair{first, step + 1 - first} : index_pair{};
    }
    const index_t one = slot == 0 ? 0 : seated_at(slot - step);
    const index_t other = seated_at((slot == 0 ? 0 : steps() - slot) - step);
    return std::max(one, other) < size ? index_pair{std::min(one, other), std::max(one, other)}
                                       : index_pair{};
  }

 private:
  /// Index 0 stays put while the others move round a ring, which starts as 1, 2, 4, 6, ..., 7, 5, 3.
  [[nodiscard]] constexpr index_t seated_at(index_t seat) const {
    if (seat < 0) seat += steps();
    if (seat == 0) return 1;
    return seat < slots() ? 2 * seat : 2 * (steps() - seat) + 1;
  }
};

}  // namespace detail
}  // namespace paraxis
