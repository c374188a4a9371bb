#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <algorithm>
#include <concepts>
#include <memory>
#include <utility>
#include <vector>

#include "paraxis/backend/common/executor.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/mpi/binding.hpp"
#include "paraxis/backend/mpi/link.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/core/resources.hpp"

// Needs paraxis::mpi.

namespace paraxis {

/// One rank's part of the machine that it runs on.
struct machine_share {
  int threads = 1;     ///< `OMP_NUM_THREADS`, or else its share of the cores that it may use.
  index_t memory = 0;  ///< In bytes: an even share of the machine's memory, or of a container's limit.
};

/// Shares a table's rows among the ranks of an MPI communicator, each of which runs a `Backend`.
///
/// Every rank makes each call that is given rows, in the same order and from one thread at a time, with rows
/// of its own or none. All get the same model, or the same exception.
template <class Backend = default_backend>
class distributed {
  static_assert(detail::any_backend<Backend>,
                "paraxis: distributed wraps a back end, such as openmp_backend");

 public:
  /// Every rank of the communicator constructs it. Where `local` names no GPU or number of threads, a
  /// machine's GPUs and cores are dealt out among its ranks. Throws `backend_error` if MPI is not running,
  /// and `invalid_input` for a null communicator or an intercommunicator.
  explicit distributed(MPI_Comm communicator, Backend local = {})
      : ranks_(std::make_shared<detail::mpi::link>(communicator)), local_(std::move(local)) {
    const bool was_bound = !std::same_as<Backend, serial_backend> && detail::mpi::undo_default_binding();
    const detail::mpi::node_place node = detail::mpi::place_on_node(communicator);
    const int chosen = detail::threads_in_environment();
    share_ = {chosen > 0 ? chosen : node.cores, static_cast<index_t>(detail::usable_memory() / node.size)};
    take_share(node, was_bound);
  }

  /// This process's number in the communicator, from 0.
  [[nodiscard]] int rank() const noexcept { return ranks_.rank(); }
  /// The number of ranks.
  [[nodiscard]] int size() const noexcept { return ranks_.size(); }
  /// This rank's own back end, with the GPU or the threads that it was dealt.
  [[nodiscard]] const Backend& local() const& noexcept { return local_; }
  [[nodiscard]] Backend local() const&& { return local_; }

  /// What this rank can take without crowding the others on its machine, such as for `read_options::threads`
  /// or a `memory_budget`. It does not depend on `local()`, and needs no other rank.
  [[nodiscard]] machine_share share() const noexcept { return share_; }

  /// Runs `work` on every rank, and returns its result. If it throws on any, the lowest one's exception is
  /// raised on all, even where they were waiting in another call.
  template <std::invocable Work>
  auto together(Work work) const {
    return ranks_.together(std::move(work));
  }

 private:
  friend struct detail::backend_traits<distributed>;

  void take_share([[maybe_unused]] const detail::mpi::node_place& node, [[maybe_unused]] bool was_bound) {
    if constexpr (std::same_as<Backend, cuda_backend>) {
      // A stream belongs to the device that it was made on.
      if (local_.device != -1 || local_.stream != nullptr) return;
      const std::vector<int> devices = detail::cuda::suitable_devices();
      if (!devices.empty()) local_.device = devices[node.rank % devices.size()];
    } else if constexpr (std::same_as<Backend, openmp_backend>) {
      if (local_.threads != 0 || detail::threads_in_environment() != 0) return;
      // OpenMP counted its cores when the program started.
      const int allowed =
          was_bound ? node.cores : detail::cpu::threaded_executor(simd_level::baseline, 0).threads;
      local_.threads = std::min(node.cores, allowed);
    }
  }

  detail::rank_group ranks_;
  Backend local_;
  machine_share share_;
};

template <class Backend>
struct detail::backend_traits<distributed<Backend>> {
  static const rank_group& ranks(const distributed<Backend>& backend) { return backend.ranks_; }

  /// Refuses calls that cannot be distributed, since their result would cover only this rank's rows.
  static executor_of<Backend> executor(const distributed<Backend>& backend) {
    static_assert(!std::same_as<Backend, Backend>,
                  "paraxis: this call cannot share its work among ranks; give it backend.local()");
    return local_executor(backend);
  }
};

}  // namespace paraxis

PARAXIS_END_HEADER
