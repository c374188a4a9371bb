#pragma once

// Open MPI would otherwise bring its old C++ bindings, which need a library of their own.
#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX 1
#endif
#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "paraxis/backend/common/rank_group.hpp"
#include "paraxis/core/resources.hpp"

namespace paraxis::detail::mpi {

inline void check(int status, const char* action) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> cause{};
  int length = 0;
  MPI_Error_string(status, cause.data(), &length);
  throw backend_error(concat("MPI could not ", action, ": ", std::string_view(cause.data(), length)));
}

inline bool is_running() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

/// MPI must be running.
inline bool serves_this_thread() {
  int level = MPI_THREAD_SINGLE;
  int is_main = 0;
  MPI_Query_thread(&level);
  MPI_Is_thread_main(&is_main);
  return is_main != 0 || level >= MPI_THREAD_SERIALIZED;
}

inline void require_served_thread() {
  if (!serves_this_thread())
    throw backend_error("MPI was started on another thread, and without MPI_THREAD_SERIALIZED");
}

struct place {
  int rank = 0;
  int size = 1;
};

inline place place_in(MPI_Comm communicator) {
  if (!is_running())
    throw backend_error(
        "MPI is not running: a distributed back end belongs between MPI_Init and MPI_Finalize");
  require_served_thread();
  require(communicator != MPI_COMM_NULL, "a distributed back end cannot use MPI_COMM_NULL");
  int joins_two_groups = 0;
  check(MPI_Comm_test_inter(communicator, &joins_two_groups), "examine the communicator");
  require(joins_two_groups == 0, "a distributed back end cannot use an intercommunicator");
  place found;
  check(MPI_Comm_rank(communicator, &found.rank), "number this rank");
  check(MPI_Comm_size(communicator, &found.size), "count the ranks");
  return found;
}

/// A rank among those that share its machine.
struct node_place : place {
  int cores = 1;  ///< Its share of the cores that it may run on, and of a container's quota.
};

inline node_place place_on_node(MPI_Comm communicator) {
  MPI_Comm node = MPI_COMM_NULL;
  check(MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node),
        "find this machine's ranks");
  const place found = place_in(node);
  const core_set own = core_set::allowed();
  std::vector<core_set> all(found.size);
  const int status = MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, node);
  MPI_Comm_free(&node);
  check(status, "compare the ranks' cores");
  const auto shares_a_core = [&](const core_set& other) {
    return other == own || (other.cores & own.cores).any();
  };
  const auto sharers = static_cast<int>(std::ranges::count_if(all, shares_a_core));
  return {found,
          std::max(std::min(own.count() / sharers, within_quota(own.count() * found.size) / found.size), 1)};
}

/// On a copy of the communicator, so that its messages cannot meet the program's own.
class link : public rank_link {
 public:
  /// MPI counts in `int`, so a message goes in pieces, of which the last is short.
  explicit link(MPI_Comm communicator, int piece_bytes = 1 << 30)
      : rank_link(place_in(communicator).rank, place_in(communicator).size), piece_bytes_(piece_bytes) {
    check(MPI_Comm_dup(communicator, &own_), "copy the communicator");
    MPI_Comm_set_errhandler(own_, MPI_ERRORS_RETURN);
  }

  ~link() override {
    if (is_running() && serves_this_thread()) MPI_Comm_free(&own_);
  }

  link(const link&) = delete;
  link& operator=(const link&) = delete;

  void send(int to, const byte_buffer& bytes) override {
    require_running();
    for (std::size_t sent = 0; sent <= bytes.size(); sent += piece_bytes_) {
      const auto count = static_cast<int>(std::min<std::size_t>(piece_bytes_, bytes.size() - sent));
      check(MPI_Send(bytes.data() + sent, count, MPI_BYTE, to, 0, own_), "send");
    }
  }

  byte_buffer receive(int from) override {
    require_running();
    byte_buffer bytes;
    for (int count = piece_bytes_; count == piece_bytes_;) {
      MPI_Status status;
      check(MPI_Probe(from, 0, own_, &status), "receive");
      check(MPI_Get_count(&status, MPI_BYTE, &count), "receive");
      bytes.resize(bytes.size() + count);
      check(MPI_Recv(bytes.data() + bytes.size() - count, count, MPI_BYTE, from, 0, own_, MPI_STATUS_IGNORE),
            "receive");
    }
    return bytes;
  }

 private:
  static void require_running() {
    if (!is_running()) throw backend_error("MPI has been finalized, so the ranks can no longer meet");
    require_served_thread();
  }

  int piece_bytes_;
  MPI_Comm own_ = MPI_COMM_NULL;
};

}  // namespace paraxis::detail::mpi
