#pragma once

#include <cstdlib>
#include <utility>

#include "paraxis/backend/distributed.hpp"
#include "support/rig.hpp"
#include "support/sources.hpp"

// These cases are hidden, and run on every rank of `mpirun paraxis_tests [mpi]`.
namespace paraxis::test {

inline MPI_Comm world() {
  if (!detail::mpi::is_running()) {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    static_cast<void>(std::atexit([] { MPI_Finalize(); }));
  }
  return MPI_COMM_WORLD;
}

enum class deal { evenly, unevenly, none_to_the_first, all_to_the_first };
inline constexpr deal every_deal[] = {deal::evenly, deal::unevenly, deal::none_to_the_first,
                                      deal::all_to_the_first};

/// This rank's rows of a table that every rank has made.
struct own_rows {
  own_rows(index_t rows, deal how) {
    const detail::mpi::place here = detail::mpi::place_in(world());
    const auto edge = [&](index_t rank) -> index_t {
      if (rank == 0 || rank == here.size) return rank == 0 ? 0 : rows;
      if (how == deal::evenly) return rows * rank / here.size;
      if (how == deal::unevenly) return std::min(rows, 1 + rows * (rank - 1) / (2 * index_t{here.size}));
      return how == deal::all_to_the_first ? rows : rows * (rank - 1) / (here.size - 1);
    };
    first = edge(here.rank);
    count = edge(here.rank + 1) - first;
  }

  template <class Matrix>
  [[nodiscard]] Matrix of(const Matrix& whole) const {
    return whole.rows() > 0 ? Matrix(whole.middleRows(first, count)) : whole;
  }

  index_t first;
  index_t count;
};

inline bool is_same_on_every_rank(const numbers& own) {
  matrix first = own.values;
  MPI_Bcast(first.data(), static_cast<int>(first.size()), MPI_DOUBLE, 0, world());
  return first == own.values;
}

}  // namespace paraxis::test

#define RANKS_TEST(name) PARAXIS_CASES(one_cpu, PARAXIS_BODY(__COUNTER__), name, "[.][mpi]")
