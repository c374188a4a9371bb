#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "paraxis/core/buffer.hpp"
#include "paraxis/kmeans/cluster_table.hpp"
#include "paraxis/primitives/quantiles/digit_search.hpp"
#include "paraxis/backend/common/executor.hpp"
#include "paraxis/data/mapped_table.hpp"
#include "paraxis/primitives/blas/operand.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/primitives/quantiles/rank_query.hpp"
#include "paraxis/core/scalar.hpp"
#include "paraxis/primitives/fft/signals.hpp"
#include "paraxis/primitives/correlation/symmetric_update.hpp"
#include "paraxis/svd/batched/item.hpp"
#include "paraxis/primitives/jacobi/block_pairs.hpp"

// This header needs no CUDA. What it declares is defined in backend/cuda/, and compiled into paraxis::cuda.

struct CUstream_st;  // NOLINT(readability-identifier-naming): cudaStream_t points to this.

namespace paraxis {

/// Runs on one GPU. Work is queued on `stream`, behind whatever is there, and is complete when a call
/// returns.
struct cuda_backend {
  CUstream_st* stream = nullptr;
  int device = -1;  ///< -1 takes the calling thread's current device.
  /// Use FP64 tensor cores where the card has quick ones. False forces the kernels that other cards run.
  bool fp64_tensor_cores = true;
  /// The most bytes that a call may take for rows, on the GPU and on the host; 0 allows what the GPU has
  /// free.
  index_t memory_budget = 0;
};

/// Whether this back end has a GPU that paraxis can run on. If so, that GPU is started, which can take a
/// second.
bool cuda_available(const cuda_backend& backend = {});

namespace detail::cuda {

class session;

/// The GPUs that are recent enough. None of them is started.
std::vector<int> suitable_devices();

/// Starts the GPU, or throws a `backend_error` that says why it cannot be used.
void start(const cuda_backend& backend);

/// Holds what a table's searches share, such as its copy in half precision.
template <class T>
class nearest_search {
 public:
  nearest_search(std::shared_ptr<session> gpu, const cluster_table<T>& table, index_t clusters);

  [[nodiscard]] index_t steps_ahead() const;
  void run(const nearest_job<T>& job, const stage& stage);

 private:
  struct state;

  std::shared_ptr<state> state_;
};

/// The concepts in primitives/ say what each kernel does.
class kernels {
 public:
  static constexpr bool on_device = true;

  explicit kernels(const cuda_backend& backend);

  template <class T>
  [[nodiscard]] buffer<T> allocate(index_t rows, index_t cols, storage_order order = row_major) const {
    return {allocate_bytes(bytes_of<T>(rows, cols)), rows, cols, order, true};
  }

  /// Memory that may outlive this call and its stream.
  [[nodiscard]] allocation allocate_lasting(double bytes) const;

  template <class T>
  void copy(const matrix_ref<const T>& from, const matrix_ref<T>& to) const;
  void copy(const matrix_ref<const int>& from, const matrix_ref<int>& to) const;
  void copy(const matrix_ref<const std::uint8_t>& from, const matrix_ref<std::uint8_t>& to) const;

  template <class T>
  void require_placed(const matrix_ref<const T>& matrix) const {
    if (!matrix.empty()) require_placed(matrix.data, matrix.on_device);
  }

  void finish() const;
  [[nodiscard]] int device() const;
  /// What could still be allocated.
  [[nodiscard]] double spare_bytes() const;
  /// For another thread, whose copies then overlap this one's work.
  [[nodiscard]] kernels beside() const;
  [[nodiscard]] bool single_precision_pays() const;

  template <class T>
  [[nodiscard]] std::vector<column_total> total_columns(const mapped_table<T>& table,
                                                        const stage& stage) const;
  template <class T>
  [[nodiscard]] std::optional<cell> find_non_finite(const mapped_table<T>& table) const;
  template <class T>
  weight_counts root_weights(const matrix_ref<const T>& weights, double scale, double* roots) const;
  template <class T>
  [[nodiscard]] std::vector<double> order_statistics(const matrix_ref<const T>& x, const rank_query& query,
                                                     const stage& stage) const;
  template <class T>
  void count_digits(const matrix_ref<const T>& x, const index_t* places,
                    const std::vector<digit_search>& searches, int shift,
                    std::vector<digit_count>& counts) const;
  template <class T, class U>
  [[nodiscard]] bool write_table(const mapped_table<T>& table, const matrix_ref<U>& out,
                                 const stage& stage) const;

  template <class T>
  [[nodiscard]] std::vector<column_total> scatter(const mapped_table<T>& table, precision products,
                                                  const matrix_ref<double>& out, const stage& stage) const;
  template <class T>
  void gram(const mapped_table<T>& table, const matrix_ref<double>& out, const stage& stage) const;
  template <class T, class U>
  [[nodiscard]] bool multiply(const mapped_table<T>& table, const matrix_ref<const double>& factor,
                              precision products, const column_map* maps, const matrix_ref<U>& out,
                              const stage& stage) const;
  void update(const matrix_ref<double>& symmetric, const symmetric_update& change) const;
  void pack_triangle(const matrix_ref<const double>& symmetric, double* packed) const;

  template <class T>
  void qr_triangle(const mapped_table<T>& table, const matrix_ref<double>& out, const stage& stage) const;
  template <class S>
  [[nodiscard]] std::vector<double> eigh(const matrix_ref<S>& matrix, bool wants_vectors = true) const;
  void orthonormal_basis(const matrix_ref<double>& matrix) const;
  void fill_random(const matrix_ref<double>& out, std::uint64_t seed) const;

  template <class Task>
  void for_entries(index_t rows, index_t cols, const Task& task) const;
  template <class Task>
  void for_items(index_t count, const Task& task) const;
  template <class Task, class Last>
  void for_items_then(index_t count, const Task& task, const Last& last) const;
  template <class S>
  void product(const operand<S>& a, const operand<S>& b, const matrix_ref<S>& out, const blend& how) const;
  template <class S>
  void vector_products(const vector_product<S>& first, const vector_product<S>& second) const;
  template <class S>
  void hermitian_product(const matrix_ref<const S>& a, const S* x, S* y) const;
  template <class S>
  void inner_products(const matrix_ref<const S>& columns, const matrix_ref<S>& out) const;

  template <class S>
  void sweep_column_pairs(const matrix_ref<S>& x, const block_step<S>& step,
                          const rotation_threshold<real_of<S>>& threshold) const;
  template <class S>
  void sweep_pairs(const block_step<S>& step, const rotation_threshold<real_of<S>>& threshold) const;
  template <class S>
  void turn_pairs(const matrix_ref<S>& columns, const block_step<S>& step, pair_side side) const;
  void solve_tridiagonal(std::vector<double>& diagonal, const std::vector<double>& beside,
                         const matrix_ref<double>& z) const;
  void solve_bidiagonal(std::vector<double>& diagonal, const std::vector<double>& above,
                        const matrix_ref<double>& u, const matrix_ref<double>& v) const;
  template <class T>
  void solve_batch(const batch_job<T>& job, const stage& stage) const;

  template <class T>
  [[nodiscard]] nearest_search<T> search_nearest(const cluster_table<T>& table, index_t clusters,
                                                 bool /*is_repeated*/) const {
    return {session_, table, clusters};
  }

  template <class T>
  void sum_clusters(const cluster_table<T>& table, const int* labels, const matrix_ref<double>& sums) const;
  template <class T>
  double measure_rows(const cluster_table<T>& table, const matrix_ref<const T>& points, const int* labels,
                      double* squares) const;
  template <class T>
  [[nodiscard]] bool point_distances(const cluster_table<T>& table, const matrix_ref<const T>& points,
                                     const matrix_ref<T>& out) const;
  template <class T>
  void try_seeds(const cluster_table<T>& table, const seed_trials<T>& trials) const;

  void filter_signals(const filtering& job) const;
  void sum_correlations(const summed_correlation& job, const stage& stage) const;
  void look_up(const matrix_ref<const std::uint8_t>& images, const double* table, double* sums) const;

 private:
  [[nodiscard]] allocation allocate_bytes(double bytes) const;
  void require_placed(const void* data, bool on_device) const;

  std::shared_ptr<session> session_;
};

}  // namespace detail::cuda

template <>
struct detail::backend_traits<cuda_backend> {
  static cuda::kernels kernels(const cuda_backend& backend) { return cuda::kernels(backend); }
};

}  // namespace paraxis
