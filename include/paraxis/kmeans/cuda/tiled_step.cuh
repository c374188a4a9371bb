#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <limits>
#include <optional>

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/kmeans/cuda/row_tile.cuh"

// The fused Lloyd step: labels and sums in one read of the table, if the centroids and each warp's sums fit
// in shared memory.
namespace paraxis::detail::cuda {

/// How a block's shared memory is laid out: the centroids, each warp's tile, and each warp's sums.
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
#pragma unroll 8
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

/// For sums that are privatised to each lane.
template <class T>
__device__ void add_own_row(const cluster_table<T>& table, const row_tile<T>& tile, int label, double weight,
                            double* sums) {
  if (label == no_cluster) return;
  double* __restrict__ own_sums = sums + label * (tile.cols() + 1) * warp_size + lane_index();
  const T* __restrict__ row = &tile(lane_index(), 0);
  own_sums[tile.cols() * warp_size] += weight;
  if (table.sums_logs) {
#pragma unroll 1
    for (int col = 0; col < tile.cols(); ++col)
      own_sums[col * warp_size] += weight * table.summand(row[col], col);
  } else {
#pragma unroll 8
    for (int col = 0; col < tile.cols(); ++col)
      own_sums[col * warp_size] += weight * table.summand(row[col], col);
  }
}

/// For long rows in few clusters, without weights: a cluster's rows are summed in registers, two columns to a
/// lane.
template <class T>
__device__ void add_by_cluster(const cluster_table<T>& table, const row_tile<T>& tile, int own_label,
                               int clusters, double* sums) {
  const int cols = tile.cols();
  for (int cluster = 0; cluster < clusters; ++cluster, sums += cols + 1) {
    const unsigned members = __ballot_sync(whole_warp, own_label == cluster);
    if (lane_index() == 0) sums[cols] += __popc(members);
    for (int left = lane_index(); left < cols; left += 2 * warp_size) {
      const int right = std::min(left + warp_size, cols - 1);
      const bool has_base = std::same_as<T, double>;
      const double2 base = has_base ? double2{table.base[left], table.base[right]} : double2{};
      double2 sum{};
      for (unsigned rest = members; rest != 0; rest &= rest - 1) {
        const T* row = &tile(__ffs(static_cast<int>(rest)) - 1, 0);
        sum.x += row[left] - base.x;
        sum.y += row[right] - base.y;
      }
      sums[left] += sum.x;
      if (left + warp_size < cols) sums[right] += sum.y;
    }
  }
}

/// Each lane owns a column of one copy of the sums, so no atomics are needed.
template <class T>
__device__ void add_tile(const cluster_table<T>& table, const row_tile<T>& tile, int own_label,
                         double own_weight, int copies, double* sums) {
  const int width = tile.cols() + 1;
  const int copy = lane_index() / width;
  const int passes = (warp_size + copies - 1) / copies;
  const int own_offset = own_label * copies * width;
  for (int first_col = 0; first_col < width; first_col += warp_size) {
    const int col = first_col + lane_index() % width;
    const int rows = copy < copies && col < width ? warp_size : 0;
    const bool is_value = col < tile.cols();
    const double base = std::same_as<T, double> && is_value ? table.base[col] : 0;
    double* own_sums = sums + copy * width + col;
    const T* value = &tile(copy, is_value ? col : 0);
    if (table.weights == nullptr && !table.sums_logs) {
#pragma unroll 8
      for (int pass = 0, row = copy; pass < passes; ++pass, row += copies, value += copies * tile.stride()) {
        const int offset = __shfl_sync(whole_warp, own_offset, row);
        if (row < rows && offset >= 0) own_sums[offset] += (is_value ? *value : T{1}) - base;
      }
      continue;
    }
#pragma unroll 1
    for (int pass = 0, row = copy; pass < passes; ++pass, row += copies, value += copies * tile.stride()) {
      const int offset = __shfl_sync(whole_warp, own_offset, row);
      const double weight = __shfl_sync(whole_warp, own_weight, row);
      if (row < rows && offset >= 0) own_sums[offset] += weight * (is_value ? table.summand(*value, col) : 1);
    }
  }
}

/// Totals the copies of every warp. A block's results are a column of `partials`.
template <class T>
__device__ void write_block_sums(const step_layout<T>& layout, const double* sums, double* partials) {
  const auto total_of_warps = [&](int place) {
    double total = 0;
    for (int warp = 0; warp < layout.warps; ++warp) total += sums[warp * layout.sums_in_warp() + place];
    return total;
  };
  if (layout.copies == warp_size) {
    for (int entry = threadIdx.x / warp_size; entry < layout.entries(); entry += layout.warps) {
      const double total = team_sum(warp_team(), total_of_warps(entry * warp_size + lane_index()));
      if (lane_index() == 0) partials[index_t{entry} * gridDim.x] = total;
    }
    return;
  }
  const int width = layout.cols + 1;
  for (int entry = threadIdx.x; entry < layout.entries(); entry += blockDim.x) {
    double total = 0;
    for (int copy = 0; copy < layout.copies; ++copy)
      total += total_of_warps((entry / width * layout.copies + copy) * width + entry % width);
    partials[index_t{entry} * gridDim.x] = total;
  }
}

/// `Cols` is 0 unless the number of columns is known as this is compiled.
template <class T, int Cols>
__global__ void __launch_bounds__(widest_team, 1)
    tiled_step_kernel(cluster_table<T> table, step_layout<T> layout, nearest_job<T> job, const int* given,
                      double* partials) {
  if (job.status != nullptr && job.status->state != lloyd_state::running) return;
  if constexpr (Cols != 0) layout.cols = Cols;
  const int warp = warp_index();
  const int lane = lane_index();
  auto* staged = shared_memory<four_of<T>>();
  auto* tiles = reinterpret_cast<T*>(staged + layout.groups * layout.cols);
  auto* sums = reinterpret_cast<double*>(tiles + layout.warps * row_tile<T>::size_for(layout.cols));
  const row_tile<T> tile(tiles + warp * row_tile<T>::size_for(layout.cols), layout.cols);
  stage_centroids(job.centroids, layout, staged);
  for (int i = threadIdx.x; i < layout.warps * layout.sums_in_warp(); i += blockDim.x) sums[i] = 0;
  __syncthreads();

  const index_t step = index_t{gridDim.x} * blockDim.x;
  for (index_t first = index_t{blockIdx.x} * blockDim.x + warp * warp_size; first < table.rows();
       first += step) {
    const int rows = rows_in_tile(first, table.rows());
    tile.fetch(table, first, rows);
    if (const index_t ahead = first + step + lane; ahead < table.rows())
      prefetch(table.values.address(ahead, 0));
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
    if (weight == 0) label = no_cluster;
    if (layout.copies == warp_size) {
      add_own_row(table, tile, label, weight, sums + warp * layout.sums_in_warp());
    } else if (Cols == 0 && layout.copies == 1 && layout.cols >= warp_size && layout.clusters <= 8 &&
               table.weights == nullptr && !table.sums_logs) {
      add_by_cluster(table, tile, label, layout.clusters, sums + warp * layout.sums_in_warp());
    } else if (layout.copies > 0) {
      add_tile(table, tile, label, weight, layout.copies, sums + warp * layout.sums_in_warp());
    }
  }

  if (layout.copies == 0) return;
  __syncthreads();
  write_block_sums(layout, sums, partials + blockIdx.x);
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
    constexpr index_t sums_in_a_lane = 48;
    const std::size_t shared_limit = gpu.limits().shared_bytes;
    const index_t entries = clusters * (table.cols() + 1);
    const bool suits = work == step_work::labels
                           ? table.cols() <= 16 && entries * sizeof(T) <= shared_limit / 2
                           : table.cols() <= 96 && entries <= most_sums;
    if (!suits) return {};
    step_layout<T> layout{static_cast<int>(table.cols()), static_cast<int>(clusters)};
    if (work != step_work::sums) layout.groups = static_cast<int>(ceil_div(clusters, 4));
    if (work != step_work::labels) {
      layout.copies = static_cast<int>(
          entries <= sums_in_a_lane
              ? warp_size
              : std::max<index_t>(std::min(warp_size / (table.cols() + 1), sums_worth_copying / entries), 1));
    }
    if (layout.centroid_bytes() + layout.warp_bytes() > shared_limit) return {};
    const index_t tiles_each = ceil_div(table.rows(), index_t{warp_size} * gpu.limits().multiprocessors);
    layout.warps = warps_that_fill(layout, shared_limit, tiles_each);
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

  /// The block size, in warps, with the highest occupancy. A larger block shares its centroids among more
  /// warps, but must not leave multiprocessors without tiles.
  static int warps_that_fill(const step_layout<T>& layout, std::size_t shared_limit, index_t tiles_each) {
    constexpr std::size_t reserved = 1024;  // By the driver, for each block.
    constexpr std::size_t enough = 32;      // Warps on a multiprocessor, which is also the register limit.
    const auto resident = [&](int warps) {
      const std::size_t block_bytes = reserved + layout.centroid_bytes() + warps * layout.warp_bytes();
      return std::min(enough / warps, (shared_limit + reserved) / block_bytes) * warps;
    };
    int best = block_threads / warp_size;
    const index_t most = std::clamp<index_t>(tiles_each, best, widest_team / warp_size);
    for (auto warps = static_cast<int>(most); warps > 0; --warps)
      best = resident(warps) > resident(best) ? warps : best;
    return best;
  }

  static auto kernel_for(int cols) {
    const std::array kernels = {tiled_step_kernel<T, 0>, tiled_step_kernel<T, 1>, tiled_step_kernel<T, 2>,
                                tiled_step_kernel<T, 3>, tiled_step_kernel<T, 4>, tiled_step_kernel<T, 5>,
                                tiled_step_kernel<T, 6>, tiled_step_kernel<T, 7>, tiled_step_kernel<T, 8>};
    return kernels[cols < std::ssize(kernels) ? cols : 0];
  }

  cluster_table<T> table_;
  step_layout<T> layout_;
  launch_shape shape_;
  buffer<double> partials_;
};

}  // namespace paraxis::detail::cuda
