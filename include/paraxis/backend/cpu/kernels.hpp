#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

#include "paraxis/svd/batched/cpu/batch.hpp"
#include "paraxis/primitives/jacobi/cpu/block_pairs.hpp"
#include "paraxis/primitives/reductions/cpu/columns.hpp"
#include "paraxis/primitives/condensed/cpu/solvers.hpp"
#include "paraxis/backend/cpu/copy.hpp"
#include "paraxis/primitives/fft/cpu/correlation.hpp"
#include "paraxis/primitives/quantiles/cpu/count_digits.hpp"
#include "paraxis/primitives/blas/cpu/table_gemm.hpp"
#include "paraxis/primitives/rotations/cpu/householder_basis.hpp"
#include "paraxis/cmace/cpu/look_up.hpp"
#include "paraxis/kmeans/cpu/nearest_search.hpp"
#include "paraxis/primitives/quantiles/cpu/order_statistics.hpp"
#include "paraxis/primitives/blas/cpu/gemm.hpp"
#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/primitives/condensed/cpu/symmetric_qr.hpp"
#include "paraxis/primitives/rotations/cpu/tsqr.hpp"
#include "paraxis/backend/cpu/tasks.hpp"
#include "paraxis/core/buffer.hpp"
#include "paraxis/core/random.hpp"
#include "paraxis/primitives/correlation/symmetric_update.hpp"

namespace paraxis::detail::cpu {

/// The kernels of the serial and OpenMP back ends. The concepts in primitives/ say what each one does.
class kernels {
 public:
  static constexpr bool on_device = false;

  explicit kernels(const runtime& runtime) : runtime_(runtime) {}

  template <class T>
  [[nodiscard]] buffer<T> allocate(index_t rows, index_t cols, storage_order order = row_major) const {
    return host_buffer<T>(rows, cols, order);
  }

  template <class T>
  void copy(const matrix_ref<const T>& from, const matrix_ref<T>& to) const {
    cpu::copy(runtime_, from, to);
  }

  template <class T>
  void require_placed(const matrix_ref<const T>& /*matrix*/) const {}

  void finish() const {}

  [[nodiscard]] static bool single_precision_pays() { return true; }

  template <class T>
  [[nodiscard]] std::vector<column_total> total_columns(const mapped_table<T>& table,
                                                        const stage& stage) const {
    return cpu::total_columns(runtime_, table, stage);
  }

  template <class T>
  [[nodiscard]] std::optional<cell> find_non_finite(const mapped_table<T>& table) const {
    return cpu::find_non_finite(table);
  }

  template <class T>
  weight_counts root_weights(const matrix_ref<const T>& weights, double scale, double* roots) const {
    std::atomic<index_t> positive = 0;
    std::atomic<index_t> faint = 0;
    runtime_.for_rows(weights.rows, 1, [&](index_t first, index_t count) {
      for (index_t row = first; row < first + count; ++row) roots[row] = std::sqrt(scale * weights(row, 0));
      positive += count - std::count(roots + first, roots + first + count, 0.0);
      faint += std::count_if(roots + first, roots + first + count, weight_counts::is_faint);
    });
    return {positive, faint};
  }

  template <class T>
  [[nodiscard]] std::vector<double> order_statistics(const matrix_ref<const T>& x, const rank_query& query,
                                                     const stage& stage) const {
    return cpu::order_statistics(runtime_, x, query, stage);
  }

  template <class T>
  void count_digits(const matrix_ref<const T>& x, const index_t* places,
                    const std::vector<digit_search>& searches, int shift,
                    std::vector<digit_count>& counts) const {
    cpu::count_digits(runtime_, x, places, searches, shift, counts);
  }

  template <class T, class U>
  [[nodiscard]] bool write_table(const mapped_table<T>& table, const matrix_ref<U>& out,
                                 const stage& stage) const {
    return cpu::write_table(runtime_, table, out, stage);
  }

  template <class T>
  [[nodiscard]] std::vector<column_total> scatter(const mapped_table<T>& table, precision products,
                                                  const matrix_ref<double>& out, const stage& stage) const {
    std::vector<column_total> totals;
    with_precision<T>(products, [&]<class P>(P /*type*/) {
      return cross_product<P, T, T>(runtime_, table, table, true).compute(out, nullptr, stage, &totals);
    });
    return totals;
  }

  template <class T>
  void gram(const mapped_table<T>& table, const matrix_ref<double>& out, const stage& stage) const {
    cross_product<double, T, T>(runtime_, table, table, true).compute(out, nullptr, stage);
  }

  template <class T, class U>
  [[nodiscard]] bool multiply(const mapped_table<T>& table, const matrix_ref<const double>& factor,
                              precision products, const column_map* maps, const matrix_ref<U>& out,
                              const stage& stage) const {
    if (out.empty()) return true;
    // Computed as its transpose, so that vectors run along the table's rows and a narrow factor wastes no
    // lanes.
    return with_precision<T>(products, [&]<class P>(P /*type*/) {
      return cross_product<P, double, T>(runtime_, unmapped(factor), table.transposed(), false)
          .compute(out.transposed(), maps, stage);
    });
  }

  template <class T>
  void qr_triangle(const mapped_table<T>& table, const matrix_ref<double>& out, const stage& stage) const {
    tall_qr(runtime_, table, out, stage);
  }

  void update(const matrix_ref<double>& symmetric, const symmetric_update& change) const {
    for_row_entries(symmetric, [&](index_t row, index_t col) {
      symmetric(row, col) = change(symmetric(row, col), row, col);
    });
  }

  void pack_triangle(const matrix_ref<const double>& symmetric, double* packed) const {
    for_row_entries(symmetric, [&](index_t row, index_t col) {
      if (col <= row) packed[packed_position(col, row)] = symmetric(row, col);
    });
  }

  void fill_random(const matrix_ref<double>& out, std::uint64_t seed) const {
    for_row_entries(
        out, [&](index_t row, index_t col) { out(row, col) = signed_uniform(seed, row * out.cols + col); });
  }

  [[nodiscard]] std::vector<double> eigh(const matrix_ref<double>& matrix) const {
    return symmetric_qr(vector_kernels_for(runtime_.simd), matrix).results(matrix);
  }
  void orthonormal_basis(const matrix_ref<double>& matrix) const {
    householder_basis(vector_kernels_for(runtime_.simd), matrix);
  }

  template <class Task>
  void for_entries(index_t rows, index_t cols, const Task& task) const {
    cpu::for_entries(runtime_, rows, cols, task);
  }

  template <class Task>
  void for_items(index_t count, const Task& task) const {
    cpu::for_items(runtime_, count, task);
  }

  template <class Task, class Last>
  void for_items_then(index_t count, const Task& task, const Last& last) const {
    for_items(count, task);
    for_items(1, last);
  }

  template <class S>
  void product(const operand<S>& a, const operand<S>& b, const matrix_ref<S>& out, const blend& how) const {
    cpu::product(runtime_, a, b, out, how);
  }

  template <class S>
  void vector_products(const vector_product<S>& first, const vector_product<S>& second) const {
    for (const vector_product<S>* job : {&first, &second}) product(job->a, job->x, job->out, job->how);
  }

  template <class S>
  void hermitian_product(const matrix_ref<const S>& a, const S* x, S* y) const {
    cpu::hermitian_product(runtime_, a, x, y);
  }

  template <class S>
  void inner_products(const matrix_ref<const S>& columns, const matrix_ref<S>& out) const {
    cpu::inner_products(runtime_, columns, out);
  }

  template <class S>
  void sweep_column_pairs(const matrix_ref<S>& x, const block_step<S>& step,
                          const rotation_threshold<real_of<S>>& threshold) const {
    cpu::sweep_column_pairs(runtime_, x, step, threshold);
  }

  template <class S>
  void sweep_pairs(const block_step<S>& step, const rotation_threshold<real_of<S>>& threshold) const {
    cpu::sweep_pairs(runtime_, step, threshold);
  }

  template <class S>
  void turn_pairs(const matrix_ref<S>& columns, const block_step<S>& step, pair_side side) const {
    cpu::turn_pairs(runtime_, columns, step, side);
  }

  template <class R>
  void solve_tridiagonal(std::vector<R>& diagonal, const std::vector<R>& beside,
                         const matrix_ref<R>& z) const {
    cpu::solve_tridiagonal(runtime_, diagonal, beside, z);
  }

  template <class R>
  void solve_bidiagonal(std::vector<R>& diagonal, const std::vector<R>& above, const matrix_ref<R>& u,
                        const matrix_ref<R>& v) const {
    cpu::solve_bidiagonal(runtime_, diagonal, above, u, v);
  }

  template <class T>
  void solve_batch(const batch_job<T>& job, const stage& stage) const {
    cpu::solve_batch(runtime_, job, stage);
  }

  template <class T>
  [[nodiscard]] nearest_search<T> search_nearest(const cluster_table<T>& table, index_t clusters,
                                                 bool is_repeated) const {
    return {runtime_, table, clusters, is_repeated};
  }

  template <class T>
  void sum_clusters(const cluster_table<T>& table, const int* labels, const matrix_ref<double>& sums) const {
    cluster_sums<T>(runtime_, table, sums.rows).compute(sums.data, labels);
  }

  template <class T>
  double measure_rows(const cluster_table<T>& table, const matrix_ref<const T>& points, const int* labels,
                      double* squares) const {
    return cpu::measure_rows(runtime_, table, points, labels, squares);
  }

  template <class T>
  [[nodiscard]] bool point_distances(const cluster_table<T>& table, const matrix_ref<const T>& points,
                                     const matrix_ref<T>& out) const {
    return cpu::point_distances(runtime_, table, points, out);
  }

  template <class T>
  void try_seeds(const cluster_table<T>& table, const seed_trials<T>& trials) const {
    cpu::try_seeds(runtime_, table, trials);
  }

  void filter_signals(const filtering& job) const { cpu::filter_signals(runtime_, job); }

  void sum_correlations(const summed_correlation& job, const stage& stage) const {
    cpu::sum_correlations(runtime_, job, stage);
  }

  void look_up(const matrix_ref<const std::uint8_t>& images, const double* table, double* sums) const {
    cpu::look_up(runtime_, images, table, sums);
  }

 private:
  template <class T, class Body>
  static bool with_precision(precision products, Body body) {
    if constexpr (std::is_same_v<T, float>) {
      if (products == precision::single) return body(float{});
    }
    return body(double{});
  }

  template <class T, class Body>
  void for_row_entries(const matrix_ref<T>& matrix, Body body) const {
    runtime_.for_rows(matrix.rows, matrix.cols, [&](index_t first, index_t count) {
      for (index_t row = first; row < first + count; ++row) {
        for (index_t col = 0; col < matrix.cols; ++col) body(row, col);
      }
    });
  }

  runtime runtime_;
};

}  // namespace paraxis::detail::cpu
