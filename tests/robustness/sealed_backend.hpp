#pragma once

#include <cstdint>
#include <stdexcept>
#include <vector>

#include "robustness/sealed_memory.hpp"
#include "support/cpu_backends.hpp"

namespace paraxis::test::robustness {

/// A back end that the library has never heard of. Only its kernels can touch its memory.
struct sealed_backend {
  sealed_memory* memory = nullptr;
  index_t memory_budget = 0;
};

/// Has what the concepts list and nothing more. The arithmetic is the serial back end's.
class sealed_kernels {
  template <class T>
  using ref = detail::matrix_ref<T>;
  using stage = detail::stage;

  /// As a temporary, it keeps the memory open to the end of the statement.
  struct unsealed_cpu {
    const detail::cpu::kernels* operator->() const { return cpu; }

    sealed_memory::key open;
    const detail::cpu::kernels* cpu;
  };

  [[nodiscard]] unsealed_cpu unsealed() const { return {sealed_memory::key(*memory_), &cpu_}; }

 public:
  static constexpr bool on_device = true;

  explicit sealed_kernels(sealed_memory& memory) : memory_(&memory) {}

  template <class T>
  [[nodiscard]] detail::buffer<T> allocate(index_t rows, index_t cols,
                                           storage_order order = row_major) const {
    return {memory_->allocate(detail::bytes_of<T>(rows, cols)), rows, cols, order, true};
  }

  template <class T>
  void copy(const ref<const T>& from, const ref<T>& to) const {
    require_placed(from);
    require_placed(to.read_only());
    unsealed()->copy(from, to);
  }

  template <class T>
  void require_placed(const ref<const T>& x) const {
    if (!x.empty() && x.on_device != memory_->holds(x.data))
      throw std::logic_error("a matrix is not in the memory that it claims to be in");
  }

  void finish() const {}
  [[nodiscard]] detail::allocation allocate_lasting(double bytes) const { return memory_->allocate(bytes); }
  [[nodiscard]] double spare_bytes() const { return memory_->spare_bytes(); }
  [[nodiscard]] sealed_kernels beside() const { return *this; }

  [[nodiscard]] std::vector<double> eigh(const ref<double>& symmetric, bool /*wants_vectors*/ = true) const {
    return unsealed()->eigh(symmetric);
  }

  template <class T>
  struct search {
    [[nodiscard]] static index_t steps_ahead() { return 1; }

    void run(const detail::nearest_job<T>& job, const stage& pass) {
      const sealed_memory::key open(*memory);
      on_cpu.run(job, pass);
    }

    sealed_memory* memory;
    detail::cpu::nearest_search<T> on_cpu;
  };

  template <class T>
  [[nodiscard]] search<T> search_nearest(const detail::cluster_table<T>& table, index_t clusters,
                                         bool is_repeated) const {
    return {memory_, unsealed()->search_nearest(table, clusters, is_repeated)};
  }

  [[nodiscard]] static bool single_precision_pays() { return false; }
  template <class T>
  auto total_columns(const detail::mapped_table<T>& z, const stage& pass) const {
    return unsealed()->total_columns(z, pass);
  }
  template <class T>
  auto find_non_finite(const detail::mapped_table<T>& z) const {
    return unsealed()->find_non_finite(z);
  }
  template <class T>
  auto root_weights(const ref<const T>& weights, double scale, double* roots) const {
    return unsealed()->root_weights(weights, scale, roots);
  }
  template <class T>
  auto order_statistics(const ref<const T>& x, const detail::rank_query& query, const stage& pass) const {
    return unsealed()->order_statistics(x, query, pass);
  }
  template <class T>
  void count_digits(const ref<const T>& x, const index_t* places,
                    const std::vector<detail::digit_search>& searches, int shift,
                    std::vector<detail::digit_count>& counts) const {
    unsealed()->count_digits(x, places, searches, shift, counts);
  }
  template <class T, class U>
  auto write_table(const detail::mapped_table<T>& z, const ref<U>& out, const stage& pass) const {
    return unsealed()->write_table(z, out, pass);
  }
  template <class T>
  auto scatter(const detail::mapped_table<T>& z, detail::precision products, const ref<double>& out,
               const stage& pass) const {
    return unsealed()->scatter(z, products, out, pass);
  }
  template <class T>
  void gram(const detail::mapped_table<T>& z, const ref<double>& out, const stage& pass) const {
    unsealed()->gram(z, out, pass);
  }
  template <class T, class U>
  auto multiply(const detail::mapped_table<T>& z, const ref<const double>& factor, detail::precision products,
                const detail::column_map* maps, const ref<U>& out, const stage& pass) const {
    return unsealed()->multiply(z, factor, products, maps, out, pass);
  }
  void update(const ref<double>& square, const detail::symmetric_update& change) const {
    unsealed()->update(square, change);
  }
  void pack_triangle(const ref<const double>& square, double* packed) const {
    unsealed()->pack_triangle(square, packed);
  }
  template <class T>
  void qr_triangle(const detail::mapped_table<T>& z, const ref<double>& out, const stage& pass) const {
    unsealed()->qr_triangle(z, out, pass);
  }
  void orthonormal_basis(const ref<double>& tall) const { unsealed()->orthonormal_basis(tall); }
  void fill_random(const ref<double>& out, std::uint64_t seed) const { unsealed()->fill_random(out, seed); }
  void for_entries(index_t rows, index_t cols, const auto& task) const {
    unsealed()->for_entries(rows, cols, task);
  }
  void for_items(index_t count, const auto& task) const { unsealed()->for_items(count, task); }
  void for_items_then(index_t count, const auto& task, const auto& last) const {
    unsealed()->for_items_then(count, task, last);
  }
  template <class S>
  void product(const detail::operand<S>& a, const detail::operand<S>& b, const ref<S>& out,
               const detail::blend& how) const {
    unsealed()->product(a, b, out, how);
  }
  template <class S>
  void vector_products(const detail::vector_product<S>& first,
                       const detail::vector_product<S>& second) const {
    unsealed()->vector_products(first, second);
  }
  template <class S>
  void hermitian_product(const ref<const S>& a, const S* x, S* y) const {
    unsealed()->hermitian_product(a, x, y);
  }
  template <class S>
  void inner_products(const ref<const S>& columns, const ref<S>& out) const {
    unsealed()->inner_products(columns, out);
  }
  template <class S>
  void sweep_pairs(const detail::block_step<S>& step,
                   const detail::rotation_threshold<detail::real_of<S>>& threshold) const {
    unsealed()->sweep_pairs(step, threshold);
  }
  template <class S>
  void turn_pairs(const ref<S>& columns, const detail::block_step<S>& step, detail::pair_side side) const {
    unsealed()->turn_pairs(columns, step, side);
  }
  template <class S>
  void sweep_column_pairs(const ref<S>& columns, const detail::block_step<S>& step,
                          const detail::rotation_threshold<detail::real_of<S>>& threshold) const {
    unsealed()->sweep_column_pairs(columns, step, threshold);
  }
  void solve_tridiagonal(std::vector<double>& diagonal, const std::vector<double>& off,
                         const ref<double>& z) const {
    unsealed()->solve_tridiagonal(diagonal, off, z);
  }
  void solve_bidiagonal(std::vector<double>& diagonal, const std::vector<double>& above, const ref<double>& u,
                        const ref<double>& v) const {
    unsealed()->solve_bidiagonal(diagonal, above, u, v);
  }
  template <class T>
  void solve_batch(const detail::batch_job<T>& job, const stage& pass) const {
    unsealed()->solve_batch(job, pass);
  }
  template <class T>
  void sum_clusters(const detail::cluster_table<T>& table, const int* labels, const ref<double>& sums) const {
    unsealed()->sum_clusters(table, labels, sums);
  }
  template <class T>
  auto measure_rows(const detail::cluster_table<T>& table, const ref<const T>& points, const int* labels,
                    double* squares) const {
    return unsealed()->measure_rows(table, points, labels, squares);
  }
  template <class T>
  auto point_distances(const detail::cluster_table<T>& table, const ref<const T>& points,
                       const ref<T>& out) const {
    return unsealed()->point_distances(table, points, out);
  }
  template <class T>
  void try_seeds(const detail::cluster_table<T>& table, const detail::seed_trials<T>& trials) const {
    unsealed()->try_seeds(table, trials);
  }
  void filter_signals(const detail::filtering& job) const { unsealed()->filter_signals(job); }
  void sum_correlations(const detail::summed_correlation& job, const stage& pass) const {
    unsealed()->sum_correlations(job, pass);
  }
  void look_up(const ref<const std::uint8_t>& images, const double* table, double* sums) const {
    unsealed()->look_up(images, table, sums);
  }

 private:
  sealed_memory* memory_;
  detail::cpu::kernels cpu_ = serial_cpu().kernels;
};

}  // namespace paraxis::test::robustness

template <>
struct paraxis::detail::backend_traits<paraxis::test::robustness::sealed_backend> {
  static auto kernels(const test::robustness::sealed_backend& backend) {
    return test::robustness::sealed_kernels(*backend.memory);
  }
};
