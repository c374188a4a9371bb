#pragma once

#include <functional>
#include <string>
#include <vector>

#include "backend.hpp"

// The processes that `mpirun` started together, or else this one alone.
namespace cli::job {

/// Starts MPI if a launcher started several ranks, and ends it at the end of its scope.
class session {
 public:
  session();
  ~session();  // NOLINT(performance-trivially-destructible): only in a build without MPI.
  session(const session&) = delete;
  session& operator=(const session&) = delete;
};

/// Runs `parse` on every rank, and refuses ranks that cannot work together.
void read_arguments(const std::vector<std::string>& arguments, const std::function<void()>& parse);

/// Only this rank prints and writes.
bool is_first();

/// Runs `work` on every rank, and raises any rank's exception on all. If there is an `obstacle`, such as a
/// flag, a note names it and the first rank works alone.
void share(const backend_settings& backend, const std::string& obstacle, const std::function<void()>& work);

// The rest is for that work. Outside it, or if it is done alone, there is one rank.
int rank();
int size();

/// This rank's share of its machine's cores, or 0 for all.
int threads();

/// Raises any rank's exception on all before it returns, so that all can handle it.
void together(const std::function<void()>& work);

/// Every rank's bytes, in order.
std::vector<std::string> gather(const std::string& own);

/// Each later rank in turn calls `give` until that returns nothing, and the first calls `take` with each
/// result.
void pass_to_first(const std::function<std::string()>& give,
                   const std::function<void(const std::string&)>& take);

}  // namespace cli::job
