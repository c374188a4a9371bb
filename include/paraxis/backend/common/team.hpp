#pragma once

#include <algorithm>
#include <array>

#include "paraxis/core/index.hpp"
#include "paraxis/core/number.hpp"

// A task is a small kernel that is written once for all back ends. It is a plain struct of resident pointers,
// called in one of two ways:
//
//   task(row, col)     for each entry of a grid, in any order;
//   task(item, team)   by each thread of a team, for each item. `length()` is the length of an item's loops.
//
// A team is one thread on a CPU, and part of a warp or a whole thread block on a GPU. All its threads must
// reach each `sync` and reduction. Only `sync` is a memory barrier. A task with many short items can name a
// `per_thread` length, and then gets a team only so wide that each thread has that much to do. One whose
// items take much longer than their length can name their `work()`.
namespace paraxis::detail {

/// A team of one thread, as on a CPU.
struct serial_team {
  static constexpr index_t rank() { return 0; }
  static constexpr index_t size() { return 1; }
  static constexpr void sync() {}

  /// The thread's own fast memory, uninitialised, for a task that names its `scratch_bytes()`.
  template <class Value, int Most>
  static std::array<Value, Most> scratch() {
    std::array<Value, Most> values;
    return values;
  }

  /// An all-reduce over the team's threads.
  template <class Value, class Combine>
  static constexpr Value reduce(Value value, Combine /*combine*/) {
    return value;
  }
};

/// An archetype of a task, for use in concepts.
struct noop_task {
  static constexpr index_t length() { return 0; }
  constexpr void operator()(index_t /*row or item*/, const auto& /*column or team*/) const {}
};

/// A strided range of indices that is its own iterator.
struct index_range {
  index_t next;
  index_t last;
  index_t step;

  [[nodiscard]] constexpr index_range begin() const { return *this; }
  [[nodiscard]] constexpr index_t end() const { return last; }
  constexpr bool operator!=(index_t limit) const { return next < limit; }
  constexpr index_t operator*() const { return next; }
  constexpr void operator++() { next += step; }
};

/// This thread's indices in [0, count), strided by the team's size. They depend on `count` alone.
template <class Team>
PARAXIS_HOST_DEVICE index_range share(const Team& team, index_t count) {
  return {team.rank(), count, team.size()};
}

/// Calls `body(row, col)` on this thread's part of a small grid.
template <class Team, class Body>
PARAXIS_HOST_DEVICE void share_grid(const Team& team, index_t rows, index_t cols, Body body) {
  if (team.size() <= rows) {
    for (index_t col = 0; col < cols; ++col) {
      for (const index_t row : share(team, rows)) body(row, col);
    }
  } else {
    const auto height = static_cast<unsigned>(rows);
    for (const index_t i : share(team, rows * cols))
      body(static_cast<unsigned>(i) % height, static_cast<unsigned>(i) / height);
  }
}

template <class Team, class S>
PARAXIS_HOST_DEVICE S team_sum(const Team& team, S value) {
  if constexpr (is_complex<S>) {
    return {team_sum(team, value.re), team_sum(team, value.im)};
  } else {
    return team.reduce(value, [](S a, S b) { return a + b; });
  }
}

template <class Team, class R>
PARAXIS_HOST_DEVICE R team_max(const Team& team, R value) {
  return team.reduce(value, [](R a, R b) { return std::max(a, b); });
}

template <class Team>
PARAXIS_HOST_DEVICE bool team_any(const Team& team, bool holds) {
  return team_max(team, holds ? 1 : 0) != 0;
}

/// Adds 1 to a count that only this team touches.
template <class Team>
PARAXIS_HOST_DEVICE void team_increment(const Team& /*team*/, int& count) {
#ifdef __CUDA_ARCH__
  atomicAdd(&count, 1);
#else
  ++count;
#endif
}

/// Argmax: the first i below `count` whose non-negative `key(i)` is within a relative `tie` of the largest.
template <class Team, class Key>
PARAXIS_HOST_DEVICE index_t first_largest(const Team& team, index_t count, Key key, double tie = 0) {
  using R = decltype(key(0));
  R largest = 0;
  for (const index_t i : share(team, count)) largest = std::max(largest, key(i));
  // Never quite 1, since a compiler may round two evaluations of a key differently.
  const R contender = team_max(team, largest) * (1 - static_cast<R>(tie) - 4 * epsilon_of<R>);
  index_t first = count - 1;
  for (const index_t i : share(team, count)) first = std::min(first, key(i) >= contender ? i : count);
  return -team_max(team, -first);
}

/// The position of `item` in a stable sort by ascending key.
template <class Team, class Key>
PARAXIS_HOST_DEVICE int sorted_place(const Team& team, int count, int item, Key key) {
  const auto own = key(item);
  const auto step = static_cast<int>(team.size());
  int place = 0;
  auto i = static_cast<int>(team.rank());
  for (; i < item; i += step) place += key(i) <= own;
  for (; i < count; i += step) place += key(i) < own;
  return team_sum(team, place);
}

}  // namespace paraxis::detail
