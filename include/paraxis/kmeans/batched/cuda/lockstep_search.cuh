#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>

#include "paraxis/kmeans/batched/cuda/round_tables.cuh"
#include "paraxis/kmeans/batched/cuda/settle_rows.cuh"
#include "paraxis/kmeans/batched/kernels.hpp"

// Filter, refine and sum, for many fits in each launch.
namespace paraxis::detail::cuda {

/// Runs `body(fit, thread)` on so many blocks for each fit that is not past a phase.
template <class T, class Body>
__global__ void __launch_bounds__(block_threads)
    each_fit_kernel(lockstep_fit<T>* fits, fit_phase up_to, unsigned blocks, Body body) {
  lockstep_fit<T>& fit = fits[blockIdx.x / blocks];
  if (fit.phase <= up_to) body(fit, index_t{blockIdx.x % blocks} * block_threads + threadIdx.x);
}

template <class T>
class device_lockstep_search final : public lockstep_search {
 public:
  device_lockstep_search(const executor& k, lockstep_fit<T>* fits, const lockstep_shape& shape)
      : k_(k),
        fits_(fits),
        shape_(shape),
        steps_(lockstep_tile::steps_for(shape.cols)),
        bounds_(k.allocate<row_bounds>(shape.count, round_up(shape.rows, lockstep_tile::rows))),
        rows_(k.allocate<uint4>(shape.count, bounds_.cols() * steps_ * filter_arrays::step_vectors)),
        norms_(k.allocate<centroid_norms>(shape.count, round_up(shape.clusters, lockstep_tile::pair))),
        centroids_(k.allocate<uint4>(shape.count, norms_.cols() * steps_ * filter_arrays::step_vectors)),
        candidates_(k.allocate<candidate_grid>(shape.count, bounds_.cols())) {
    for_fits(fit_phase::resting, bounds_.cols() / 16 * warp_size, round_each_row<T>{arrays()});
  }

  void run(lockstep_work work, fit_phase up_to) override {
    if (work != lockstep_work::sums) filter(up_to);
    const bool sums = work != lockstep_work::labels;
    const index_t entries = shape_.sides * shape_.clusters * (shape_.cols + 1);
    if (sums && words_.data() == nullptr) {
      words_ = filled<exact_sums::word>(2 * shape_.count, entries, 0);
      summed_labels_ = filled<int>(shape_.count, shape_.rows, no_cluster);
    }
    const lockstep_sums exact{words_.ref(), exact_sums::digits_for(shape_.rows)};
    settle(up_to, exact, sums ? summed_labels_.ref() : matrix_ref<int>{});
    if (sums) for_fits(up_to, entries, exact);
  }

  void measure_if_any_is_empty(const matrix_ref<double>& distances) const override {
    const int rows = team_block_rows();
    for_fits(fit_phase::stepping, ceil_div(shape_.rows, rows) * block_threads,
             measure_for_restarts<T>{distances, team_width(), rows});
  }

 private:
  /// The lanes that share a row outside the filter.
  [[nodiscard]] int team_width() const {
    return static_cast<int>(std::bit_floor<std::size_t>(std::clamp<index_t>(shape_.cols / 4, 4, warp_size)));
  }

  [[nodiscard]] int team_block_rows() const {
    return static_cast<int>(block_rows(block_threads / team_width(), settle_rows<T>::most_rows, 8));
  }

  /// How many rows a block takes: `least`, or up to `most` if that leaves the device enough blocks.
  [[nodiscard]] index_t block_rows(index_t least, index_t most, index_t blocks_on_each) const {
    const index_t share = shape_.count * shape_.rows / (blocks_on_each * k_.gpu().limits().multiprocessors);
    return std::clamp(share, least, most);
  }

  void filter(fit_phase up_to) const {
    for_fits(up_to, norms_.cols() * warp_size, round_each_centroid<T>{arrays()});
    steps_ == 1 ? launch_filter<true>(up_to) : launch_filter<false>(up_to);
  }

  template <bool IsShort>
  void launch_filter(fit_phase up_to) const {
    constexpr int threads = lockstep_threads<IsShort>;
    const index_t blocks =
        std::max<index_t>(shape_.rows / block_rows(threads, 16 * threads, lockstep_blocks<IsShort>), 1);
    launch(k_.gpu(), lockstep_filter_kernel<T, IsShort>, {shape_.count * blocks, threads}, fits_, up_to,
           static_cast<unsigned>(blocks), arrays());
  }

  void settle(fit_phase up_to, const lockstep_sums& sums, const matrix_ref<int>& summed_labels) const {
    const int rows = team_block_rows();
    for_fits(up_to, ceil_div(shape_.rows, rows) * block_threads,
             settle_rows<T>{arrays(), sums, summed_labels, team_width(), rows});
  }

  [[nodiscard]] filter_arrays arrays() const {
    return {rows_.data(),
            bounds_.data(),
            centroids_.data(),
            norms_.data(),
            candidates_.data(),
            static_cast<int>(bounds_.cols()),
            static_cast<int>(norms_.cols()),
            static_cast<int>(steps_)};
  }

  template <class Body>
  void for_fits(fit_phase up_to, index_t threads, const Body& body) const {
    const index_t blocks = ceil_div(threads, block_threads);
    launch(k_.gpu(), each_fit_kernel<T, Body>, {shape_.count * blocks}, fits_, up_to,
           static_cast<unsigned>(blocks), body);
  }

  /// Every byte is `byte`.
  template <class V>
  [[nodiscard]] buffer<V> filled(index_t rows, index_t cols, int byte) const {
    buffer<V> values = k_.allocate<V>(rows, cols);
    fill_bytes(k_.gpu(), values, byte);
    return values;
  }

  executor k_;  ///< First, since the others' memory is freed in the order of its stream.
  lockstep_fit<T>* fits_;
  lockstep_shape shape_;
  index_t steps_;
  buffer<row_bounds> bounds_;
  buffer<uint4> rows_;
  buffer<centroid_norms> norms_;
  buffer<uint4> centroids_;
  buffer<candidate_grid> candidates_;
  buffer<exact_sums::word> words_;
  buffer<int> summed_labels_;
};

template <class T>
std::unique_ptr<lockstep_search> search_in_lockstep(const executor& k, lockstep_fit<T>* fits,
                                                    const lockstep_shape& shape) {
  return std::make_unique<device_lockstep_search<T>>(k, fits, shape);
}

}  // namespace paraxis::detail::cuda
