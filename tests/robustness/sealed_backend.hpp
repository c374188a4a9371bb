#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "paraxis/cmace/definitions.hpp"
#include "paraxis/eigh/definitions.hpp"
#include "paraxis/kmeans/batched/definitions.hpp"
#include "paraxis/kmeans/definitions.hpp"
#include "paraxis/kmeans/scores/definitions.hpp"
#include "paraxis/pca/definitions.hpp"
#include "paraxis/primitives/condensed/definitions.hpp"
#include "paraxis/primitives/correlation/definitions.hpp"
#include "paraxis/primitives/jacobi/definitions.hpp"
#include "paraxis/primitives/quantiles/definitions.hpp"
#include "paraxis/primitives/reductions/definitions.hpp"
#include "paraxis/primitives/rotations/definitions.hpp"
#include "paraxis/primitives/sparse/definitions.hpp"
#include "paraxis/stats/definitions.hpp"
#include "paraxis/stats/scalers/definitions.hpp"
#include "paraxis/svd/batched/definitions.hpp"
#include "paraxis/svd/definitions.hpp"
#include "paraxis/svd/least_squares/definitions.hpp"
#include "robustness/sealed_memory.hpp"
#include "support/cpu_backends.hpp"

namespace paraxis::test::robustness {

/// A back end that the library has never heard of. Only its kernels can touch its memory.
struct sealed_backend {
  sealed_memory* memory = nullptr;
  index_t memory_budget = 0;
};

/// Holds the memory open for as long as it lasts, which as a temporary is to the end of the statement.
struct unsealed_cpu : detail::cpu::executor {
  sealed_memory::key open;
};

/// A device, as far as the library can tell. It converts to an unsealed CPU, and its template argument lets
/// argument-dependent lookup find the CPU's kernels.
template <class Cpu = detail::cpu::executor>
class sealed_executor {
  template <class T>
  using ref = detail::matrix_ref<T>;

 public:
  static constexpr bool on_device = true;

  explicit sealed_executor(sealed_memory& memory) : memory_(&memory) {}

  [[nodiscard]] unsealed_cpu unsealed() const {
    return {serial_cpu().executor, sealed_memory::key{*memory_}};
  }
  operator unsealed_cpu() const { return unsealed(); }

  template <class T>
  [[nodiscard]] detail::buffer<T> allocate(index_t rows, index_t cols,
                                           storage_order order = row_major) const {
    return {memory_->allocate(detail::bytes_of<T>(rows, cols)), rows, cols, order, true};
  }
  [[nodiscard]] detail::allocation allocate_lasting(double bytes) const { return memory_->allocate(bytes); }
  [[nodiscard]] double spare_bytes() const { return memory_->spare_bytes(); }
  [[nodiscard]] sealed_executor on_upload_stream() const { return *this; }

  template <class T>
  void copy(const ref<const T>& from, const ref<T>& to) const {
    require_placed(from);
    require_placed(to.read_only());
    unsealed().copy(from, to);
  }

  template <class T>
  void require_placed(const ref<const T>& x) const {
    if (!x.empty() && x.on_device != memory_->holds(x.data))
      throw std::logic_error("a matrix is not in the memory that it claims to be in");
  }

  void for_entries(index_t rows, index_t cols, const auto& task) const {
    unsealed().for_entries(rows, cols, task);
  }
  void for_items(index_t count, const auto& task) const { unsealed().for_items(count, task); }
  void for_items_then(index_t count, const auto& task, const auto& last) const {
    unsealed().for_items_then(count, task, last);
  }
  void finish() const {}

 private:
  sealed_memory* memory_;
};

inline bool single_precision_pays(const sealed_executor<>& /*k*/) {
  return false;
}

/// A search outlives the call that makes it, so each run opens the memory again.
template <class T>
class sealed_search final : public detail::nearest_search<T> {
 public:
  sealed_search(const sealed_executor<>& k, std::unique_ptr<detail::nearest_search<T>> on_cpu)
      : k_(k), on_cpu_(std::move(on_cpu)) {}

  void run(const detail::nearest_job<T>& job, const detail::stage& pass) override {
    const unsealed_cpu open = k_.unsealed();
    on_cpu_->run(job, pass);
  }

 private:
  sealed_executor<> k_;
  std::unique_ptr<detail::nearest_search<T>> on_cpu_;
};

template <class T>
std::unique_ptr<detail::nearest_search<T>> search_nearest(const sealed_executor<>& k,
                                                          const detail::cluster_table<T>& table,
                                                          index_t clusters, bool is_repeated) {
  return std::make_unique<sealed_search<T>>(
      k, detail::cpu::search_nearest(k.unsealed(), table, clusters, is_repeated));
}

/// The GPU's one kernel for a batch, a fit at a time. It lets the rest of lockstep run without a GPU.
template <class T>
class sealed_lockstep_search final : public detail::lockstep_search {
 public:
  sealed_lockstep_search(const sealed_executor<>& k, std::span<detail::lockstep_fit<T>> fits)
      : k_(k), fits_(fits) {}

  void run(detail::lockstep_work work, detail::fit_phase up_to) override {
    const unsealed_cpu open = k_.unsealed();
    for (const detail::lockstep_fit<T>& fit : fits_) {
      if (fit.phase > up_to) continue;
      if (work != detail::lockstep_work::sums)
        detail::cpu::search_nearest(open, fit.table, fit.centroids.rows, false)
            ->run({fit.centroids, fit.labels}, {});
      if (work != detail::lockstep_work::labels)
        detail::cpu::sum_clusters(open, fit.table, fit.labels, fit.sums);
    }
  }

  void measure_if_any_is_empty(const detail::matrix_ref<double>& distances) const override {
    const unsealed_cpu open = k_.unsealed();
    for (const detail::lockstep_fit<T>& fit : fits_) {
      if (fit.phase != detail::fit_phase::stepping) continue;
      detail::cpu::measure_rows(open, fit.table, fit.centroids.read_only(), fit.labels,
                                &distances(fit.number, 0));
    }
  }

 private:
  sealed_executor<> k_;
  std::span<detail::lockstep_fit<T>> fits_;
};

template <class T>
std::unique_ptr<detail::lockstep_search> search_in_lockstep(const sealed_executor<>& k,
                                                            detail::lockstep_fit<T>* fits,
                                                            const detail::lockstep_shape& shape) {
  return std::make_unique<sealed_lockstep_search<T>>(k, std::span(fits, shape.count));
}

}  // namespace paraxis::test::robustness

template <>
struct paraxis::detail::backend_traits<paraxis::test::robustness::sealed_backend> {
  static auto executor(const test::robustness::sealed_backend& backend) {
    return test::robustness::sealed_executor<>(*backend.memory);
  }
};
