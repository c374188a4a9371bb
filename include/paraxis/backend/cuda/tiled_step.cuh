#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include "paraxis/backend/cuda/row_tile.cuh"
#include "paraxis/backend/cuda/teams.cuh"

// Labels and sums in one read of the table, where the centroids and a warp's sums fit in shared memory.
namespace paraxis::detail::cuda {

/// How a block's shared memory is laid out: the centroids, each warp's sums, and each warp's tile.
template <class T>
struct step_layout {
  int cols = 0;
  int clusters = 0;
  int groups = 0;  ///< Of four centroids; 0 if the labels are given.
  int copies = 0;  ///< Of the sums in a warp, which adds that many rows at once; 0 if none are wanted.
  int warps = 0;

  [[nodiscard]] constexpr int entries() const { return clusters * (cols + 1); }
  [[nodiscard]] constexpr int sums_in_warp() const { return copies * entries(); }
  [[nodiscard]] constexpr std::size_t centroid_bytes() const { return sizeof(four_of<T>) * groups * cols; }
  [[nodiscard]] constexpr std::size_t warp_bytes() const {
    return sums_in_warp() * sizeof(double) + row_tile<T>::size_for(cols) * sizeof(T);
  }
};

template <class T>
__device__ void stage_centroids(const matrix_ref<const T>& centroids, const step_layout<T>& layout,
                                four_of<T>* staged) {
  for (int i = threadIdx.x; i < 4 * layout.groups * layout.cols; i += blockDim.x) {
    const int cluster = i / layout.cols;
    staged[cluster / 4 * layout.cols + i % layout.cols].values[cluster % 4] =
        cluster < layout.clusters ? centroids.data[i] : std::numeric_limits<T>::infinity();
  }
}

template <class T>
__device__ __noinline__ int nearest_in_double(const T* row, const T* centroids, int clusters, int cols,
                                              double scale) {
  int nearest = no_cluster;
  double least = std::numeric_limits<double>::infinity();
  for (int cluster = 0; cluster < clusters; ++cluster) {
    double square = 0;
    for (int col = 0; col < cols; ++col) {
      const double gap = (static_cast<double>(row[col]) - centroids[cluster * cols + col]) * scale;
      square += gap * gap;
    }
    if (square < least) least = square, nearest = cluster;
  }
  return nearest;
}

/// The centroid nearest this lane's row, or `no_cluster` if rounding in `T` could have chosen it.
template <class T>
__device__ int surely_nearest(const row_tile<T>& tile, const four_of<T>* staged, int groups) {
  using limits = std::numeric_limits<T>;
  const int cols = tile.cols();
  const T* __restrict__ row = &tile(lane_index(), 0);
  T least = limits::max();
  T second = limits::max();
  int nearest = no_cluster;
  for (int group = 0; group < groups; ++group) {
    T squares[4] = {};
#pragma unroll 4
    for (int col = 0; col < cols; ++col) {
      const four_of<T> points = staged[group * cols + col];
      for (int i = 0; i < 4; ++i) squares[i] += (row[col] - points.values[i]) * (row[col] - points.values[i]);
    }
    for (int i = 0; i < 4; ++i) {
      second = fmin(second, fmax(least, squares[i]));
      nearest = squares[i] < least ? 4 * group + i : nearest;
      least = fmin(least, squares[i]);
    }
  }
  const T lowest_second = second * (1 - (cols + 4) * limits::epsilon()) - cols * limits::min();
  return lowest_second > least ? nearest : no_cluster;
}

/// Each lane owns a column of one copy of the sums, so no two ever add to the same place.
template <class T>
__device__ void add_tile(const cluster_table<T>& table, const row_tile<T>& tile, int own_label,
                         double own_weight, int copies, double* sums) {
  const int width = tile.cols() + 1;
  const int copy = lane_index() / width;
  const bool is_plain = table.weights == nullptr && !table.sums_logs;
  for (int first_col = 0; first_col < width; first_col += warp_size) {
    const int col = first_col + lane_index() % width;
    const bool has_place = copy < copies && col < width;
    const bool is_value = col < tile.cols();
    const double base = std::same_as<T, double> && is_value ? table.base[col] : 0;
    double* own_sums = sums + copy * width + col;
    const auto add_rows = [&](auto addend) {
#pragma unroll 4
      for (int first = 0; first < warp_size; first += copies) {
        const int row = first + copy;
        const int label = __shfl_sync(whole_warp, own_label, row);
        const bool counts = has_place && row < warp_size && label != no_cluster;
        const double value = addend(row, counts && is_value ? tile(row, col) : T{1});
        if (counts) own_sums[label * copies * width] += value;
      }
    };
    if (is_plain) {
      add_rows([&](int /*row*/, T value) { return value - base; });
    } else {
      add_rows([&](int row, T value) {
        return __shfl_sync(whole_warp, own_weight, row) * (is_value ? table.summand(value, col) : 1);
      });
    }
  }
}

/// `Cols` is 0 unless the number of columns is known as this is compiled.
template <class T, int Cols>
__global__ void __launch_bounds__(block_threads, 4)
    tiled_step_kernel(cluster_table<T> table, step_layout<T> layout, nearest_job<T> job, const int* given,
                      double* partials) {
  if (job.status != nullptr && job.status->state != lloyd_state::running) return;
  if constexpr (Cols != 0) layout.cols = Cols;
  const int warp = threadIdx.x / warp_size;
  const int lane = lane_index();
  auto* staged = shared_memory<four_of<T>>();
  auto* sums = reinterpret_cast<double*>(staged + layout.groups * layout.cols);
  auto* tiles = reinterpret_cast<T*>(sums + layout.warps * layout.sums_in_warp());
  const row_tile<T> tile(tiles + warp * row_tile<T>::size_for(layout.cols), layout.cols);
  stage_centroids(job.centroids, layout, staged);
  for (int i = threadIdx.x; i < layout.warps * layout.sums_in_warp(); i += blockDim.x) sums[i] = 0;
  __syncthreads();

  const index_t step = index_t{gridDim.x} * blockDim.x;
  for (index_t first = index_t{blockIdx.x} * blockDim.x + warp * warp_size; first < table.rows();
       first += step) {
    const int rows = rows_in_tile(first, table.rows());
    tile.fetch(table, first, rows);
    if (const index_t ahead = first + step + lane; ahead < table.rows()) prefetch(&table.values(ahead, 0));
    const double weight = lane < rows ? table.weight(first + lane) : 0;
    int label = given != nullptr && lane < rows ? given[first + lane] : no_cluster;
    tile.await(table, first, rows);
    if (given == nullptr && lane < rows) {
      label = surely_nearest(tile, staged, layout.groups);
      if (label == no_cluster) {
        label = nearest_in_double(&tile(lane, 0), job.centroids.data, layout.clusters, layout.cols,
                                  table.distance_scale());
      }
      if (job.status == nullptr || layout.copies == 0) job.labels[first + lane] = label;
    }
    if (layout.copies > 0) {
      add_tile(table, tile, weight > 0 ? label : no_cluster, weight, layout.copies,
               sums + warp * layout.sums_in_warp());
    }
  }

  if (layout.copies == 0) return;
  __syncthreads();
  const int width = layout.cols + 1;
  for (int entry = threadIdx.x; entry < layout.entries(); entry += blockDim.x) {
    const double* places = sums + entry / width * layout.copies * width + entry % width;
    double total = 0;
    for (int other = 0; other < layout.warps; ++other) {
      for (int copy = 0; copy < layout.copies; ++copy)
        total += places[other * layout.sums_in_warp() + copy * width];
    }
    partials[index_t{entry} * gridDim.x + blockIdx.x] = total;
  }
}

/// Sums each row of `partials`.
struct merge_partials {
  matrix_ref<const double> partials;
  double* sums;
  const lloyd_status* status;

  __device__ void operator()(index_t thread) const {
    if (status != nullptr && status->state != lloyd_state::running) return;
    const warp_team team;
    double total = 0;
#pragma unroll 8
    for (index_t block = team.rank(); block < partials.cols; block += warp_size)
      total += partials(thread / warp_size, block);
    total = team_sum(team, total);
    if (team.rank() == 0) sums[thread / warp_size] = total;
  }
};

enum class step_work { labels, sums, labels_and_sums };

template <class T>
class tiled_step {
 public:
  /// Nothing, if this work does not fit the device, or is quicker another way.
  static std::optional<tiled_step> plan(const session& gpu, const cluster_table<T>& table, index_t clusters,
                                        step_work work) {
    constexpr index_t most_sums = 2048;
    constexpr index_t sums_worth_copying = 512;
    const std::size_t room = gpu.limits().shared_bytes;
    const index_t entries = clusters * (table.cols() + 1);
    const bool suits = work == step_work::labels ? table.cols() <= 16 && entries * sizeof(T) <= room / 2
                                                 : table.cols() <= 96 && entries <= most_sums;
    if (!suits) return {};
    step_layout<T> layout{static_cast<int>(table.cols()), static_cast<int>(clusters)};
    if (work != step_work::sums) layout.groups = static_cast<int>(ceil_div(clusters, 4));
    if (work != step_work::labels) {
      layout.copies = static_cast<int>(
          std::max<index_t>(std::min(warp_size / (table.cols() + 1), sums_worth_copying / entries), 1));
    }
    if (layout.centroid_bytes() + layout.warp_bytes() > room) return {};
    const std::size_t warps_that_fit = (room - layout.centroid_bytes()) / layout.warp_bytes();
    // Where few fit, two blocks hold more of them than one that is full.
    const std::size_t most_warps = block_threads / warp_size;
    layout.warps =
        static_cast<int>(warps_that_fit > most_warps + 2 ? std::min((warps_that_fit - 1) / 2, most_warps)
                                                         : std::min(warps_that_fit, most_warps));
    return tiled_step(gpu, table, layout);
  }

  void run(const session& gpu, const nearest_job<T>& job, const int* given_labels = nullptr) const {
    step_layout<T> layout = layout_;
    if (job.sums == nullptr) layout.copies = 0;
    launch(gpu, kernel_for(layout.cols), shape_, table_, layout, job, given_labels, partials_.data());
    if (layout.copies > 0)
      for_each(gpu, partials_.rows() * warp_size, merge_partials{partials_.cref(), job.sums, job.status});
  }

 private:
  tiled_step(const session& gpu, const cluster_table<T>& table, const step_layout<T>& layout)
      : table_(table),
        layout_(layout),
        shape_{0, layout.warps * warp_size, layout.centroid_bytes() + layout.warps * layout.warp_bytes()} {
    shape_.blocks = std::clamp<index_t>(ceil_div(table.rows(), shape_.threads), 1,
                                        blocks_at_once(gpu, kernel_for(layout.cols), shape_));
    if (layout.copies > 0) partials_ = gpu.allocate<double>(layout.entries(), shape_.blocks);
  }

  static auto kernel_for(int cols) {
    const std::array kernels = {tiled_step_kernel<T, 0>, tiled_step_kernel<T, 1>, tiled_step_kernel<T, 2>,
                                tiled_step_kernel<T, 3>, tiled_step_kernel<T, 4>};
    return kernels[cols <= 4 ? cols : 0];
  }

  cluster_table<T> table_;
  step_layout<T> layout_;
  launch_shape shape_;
  buffer<double> partials_;
};

}  // namespace paraxis::detail::cuda
