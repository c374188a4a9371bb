#pragma once

#include <algorithm>
#include <limits>

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/kmeans/kernels.hpp"

// Each row's first m centroids: a gemm in float scores a bounded block of rows, and a warp then measures each
// row's shortlist. See `centroid_panels`.
namespace paraxis::detail::cuda {

/// A warp rounds a row, centred and scaled, to float, and appends a 1. Rows beyond the table's are 0.
template <class T>
struct frame_for_ranking {
  cluster_table<T> table;
  matrix_ref<float> framed;
  double* squared_lengths;

  __device__ void operator()(index_t thread) const {
    const index_t row = thread / warp_size;
    double squares = 0;
    for (const index_t col : share(warp_team(), framed.cols)) {
      const bool is_value = row < table.rows() && col < table.cols();
      const double value = is_value ? (table(row, col) - table.centre[col]) * table.scale : 0;
      framed(row, col) = col == table.cols() ? 1.0F : static_cast<float>(value);
      squares += value * value;
    }
    squares = team_sum(warp_team(), squares);
    if (lane_index() == 0) squared_lengths[row] = squares;
  }
};

/// A block multiplies as many rows as it has threads by one panel, a slab of columns at a time. Each thread
/// sums two runs of four rows by two runs of four centroids.
struct panel_tile {
  static constexpr int rows = 128;
  static constexpr int cols = centroid_panels<float>::width;
  static constexpr int depth = centroid_panels<float>::slab;
  static_assert(depth == 8 && depth * cols == 4 * rows,
                "each thread fetches two float4 of a row, and one of a panel");

  struct alignas(float4) slab {
    float a[depth][rows];
    float b[depth][cols];
  };

  __device__ static int top() { return static_cast<int>(threadIdx.x) / 8 * 4; }
  __device__ static int left() { return static_cast<int>(threadIdx.x) % 8 * 4; }

  __device__ static void unpack(const float4& low, const float4& high, float (&to)[8]) {
    to[0] = low.x, to[1] = low.y, to[2] = low.z, to[3] = low.w;
    to[4] = high.x, to[5] = high.y, to[6] = high.z, to[7] = high.w;
  }

  __device__ void add(const slab& staged) {
    const auto four = [](const float& first) { return *reinterpret_cast<const float4*>(&first); };
#pragma unroll
    for (int at = 0; at < depth; ++at) {
      float a[8];
      float b[8];
      unpack(four(staged.a[at][top()]), four(staged.a[at][rows / 2 + top()]), a);
      unpack(four(staged.b[at][left()]), four(staged.b[at][cols / 2 + left()]), b);
#pragma unroll
      for (int i = 0; i < 8; ++i) {
#pragma unroll
        for (int j = 0; j < 8; ++j) sums[i][j] = fmaf(a[i], b[j], sums[i][j]);
      }
    }
  }

  __device__ void write(const matrix_ref<float>& tile) const {
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      float* const to = tile.data + (i / 4 * (rows / 2) + top() + i % 4) * tile.row_stride + left();
      *reinterpret_cast<float4*>(to) = {sums[i][0], sums[i][1], sums[i][2], sums[i][3]};
      *reinterpret_cast<float4*>(to + cols / 2) = {sums[i][4], sums[i][5], sums[i][6], sums[i][7]};
    }
  }

  float sums[8][8] = {};
};

/// The next slab is fetched into registers while this one is multiplied.
template <class Tile>
__global__ void __launch_bounds__(Tile::rows)
    score_panels_kernel(matrix_ref<const float> framed, const float* panels, matrix_ref<float> scores) {
  __shared__ typename Tile::slab staged[2];
  const auto across = static_cast<unsigned>(scores.cols / Tile::cols);
  const index_t first_row = index_t{blockIdx.x / across} * Tile::rows;
  const index_t first_col = index_t{blockIdx.x % across} * Tile::cols;
  const auto* row = reinterpret_cast<const float4*>(&framed(first_row + threadIdx.x, 0));
  const auto* panel = reinterpret_cast<const float4*>(panels + first_col * framed.cols) + threadIdx.x;
  const auto slabs = static_cast<int>(framed.cols / Tile::depth);

  Tile tile;
  float4 next[3] = {row[0], row[1], *panel};
  for (int slab = 0; slab < slabs; ++slab) {
    typename Tile::slab& own = staged[slab % 2];
    float values[8];
    Tile::unpack(next[0], next[1], values);
#pragma unroll
    for (int at = 0; at < Tile::depth; ++at) own.a[at][threadIdx.x] = values[at];
    reinterpret_cast<float4*>(own.b)[threadIdx.x] = next[2];
    __syncthreads();
    if (slab + 1 < slabs) {
      row += 2;
      panel += Tile::rows;
      next[0] = row[0], next[1] = row[1], next[2] = *panel;
    }
    tile.add(own);
  }
  tile.write(scores.corner(first_row, first_col));
}

/// A warp ranks a row's centroids from their scores.
template <class T>
struct rank_by_scores {
  cluster_table<T> table;
  centroid_panels<T> centroids;
  matrix_ref<const float> scores;
  const double* squared_lengths;
  matrix_ref<unsigned> minima;        ///< Scratch, with a column for each group.
  matrix_ref<ranked_centroid> lists;  ///< Scratch, with m columns.
  ranking<T> out;
  int* are_finite;

  __device__ void operator()(index_t thread) const {
    const index_t row = thread / warp_size;
    const bool is_filtered = centroids.can_filter(squared_lengths[row]);
    const float limit =
        is_filtered ? __double2float_ru(centroids.score_limit(bound_scores(row), squared_lengths[row])) : 0;
    index_t listed = 0;
    for (index_t first = 0; first < centroids.points.rows; first += warp_size) {
      const index_t own = first + lane_index();
      const bool is_open = own < centroids.points.rows && (!is_filtered || scores(row, own) <= limit);
      for (unsigned open = __ballot_sync(whole_warp, is_open); open != 0; open &= open - 1) {
        const index_t cluster = first + __ffs(static_cast<int>(open)) - 1;
        const double square = team_sum(
            warp_team(), table.squared_distance(row, &centroids.points(cluster, 0), lane_index(), warp_size));
        insert(&lists(row, 0), listed, {centroids.key(square, cluster), static_cast<int>(cluster)});
        if (listed < lists.cols) ++listed;
      }
    }
    for (const index_t place : share(warp_team(), lists.cols)) {
      if (!out.write(row, place, lists(row, place), table.distance_scale())) *are_finite = 0;
    }
  }

  /// The mth least of the groups' minima, found a bit at a time. Each lane reads only the minima that it
  /// wrote.
  [[nodiscard]] __device__ float bound_scores(index_t row) const {
    constexpr unsigned sign = 0x80000000U;
    for (const index_t group : share(warp_team(), minima.cols)) {
      float least = scores(row, group);
#pragma unroll 4
      for (index_t i = group + minima.cols; i < scores.cols; i += minima.cols)
        least = fminf(least, scores(row, i));
      const unsigned bits = __float_as_uint(least);
      minima(row, group) = (bits & sign) != 0 ? ~bits : bits | sign;  // Now in the order of the floats.
    }
    unsigned bound = 0;
    for (unsigned bit = sign; bit != 0; bit /= 2) {
      int below = 0;
      for (const index_t group : share(warp_team(), minima.cols))
        below += __popc(__ballot_sync(whole_warp, minima(row, group) < (bound | bit)));
      if (below < lists.cols) bound |= bit;
    }
    return __uint_as_float((bound & sign) != 0 ? bound ^ sign : ~bound);
  }

  /// One step of an insertion sort, from the list's end, a warp's width at a time. A full list loses its
  /// last.
  __device__ void insert(ranked_centroid* list, index_t listed, const ranked_centroid& found) const {
    const index_t last = listed < lists.cols ? listed : listed - 1;
    for (index_t first = last / warp_size * warp_size; first >= 0; first -= warp_size) {
      const index_t place = first + lane_index();
      const bool changes = place <= last && (place == listed || found < list[place]);
      const ranked_centroid entry = changes && place > 0 && found < list[place - 1] ? list[place - 1] : found;
      __syncwarp();
      if (changes) list[place] = entry;
      __syncwarp();
    }
  }
};

template <class T>
bool rank_centroids(const executor& k, const cluster_table<T>& table, const centroid_panels<T>& centroids,
                    const ranking<T>& out, const stage& stage) {
  if (table.is_sparse())
    return sparse_clustering<T, executor>::rank_centroids(k, table, centroids.points, out, stage);
  const session& gpu = k.gpu();
  const index_t m = out.labels.cols;
  const double row_bytes =
      bytes_of<float>(1, centroids.depth() + centroids.padded_count() + centroids.groups_for(m)) +
      bytes_of<ranked_centroid>(1, m);
  const auto affordable = std::max<index_t>(static_cast<index_t>(gpu.affordable(0x1p28) / row_bytes), 1);
  const partition blocks =
      partition::into(table.rows(), ceil_div(table.rows(), affordable), panel_tile::rows);
  const buffer<float> framed = gpu.allocate<float>(blocks.piece, centroids.depth());
  const buffer<double> squared_lengths = gpu.allocate<double>(blocks.piece, 1);
  const buffer<float> scores = gpu.allocate<float>(blocks.piece, centroids.padded_count());
  const buffer<unsigned> minima = gpu.allocate<unsigned>(blocks.piece, centroids.groups_for(m));
  const buffer<ranked_centroid> lists = gpu.allocate<ranked_centroid>(blocks.piece, m);
  const buffer<int> are_finite = gpu.write(1);
  for (index_t block = 0; block < blocks.count(); ++block) {
    stage.report(block, blocks.count());
    const cluster_table<T> rows = table.middle_rows(blocks.first(block), blocks.size(block));
    const index_t tiles = ceil_div(rows.rows(), panel_tile::rows);
    for_each(gpu, tiles * panel_tile::rows * warp_size,
             frame_for_ranking<T>{rows, framed.ref(), squared_lengths.data()});
    launch(gpu, score_panels_kernel<panel_tile>,
           {tiles * (scores.cols() / panel_tile::cols), panel_tile::rows}, framed.cref(), centroids.panels,
           scores.ref());
    for_each(
        gpu, rows.rows() * warp_size,
        rank_by_scores<T>{rows, centroids, scores.cref(), squared_lengths.data(), minima.ref(), lists.ref(),
                          out.middle_rows(blocks.first(block), rows.rows()), are_finite.data()});
  }
  const bool all_are_finite = gpu.read(are_finite).front() != 0;
  stage.report(1.0);
  return all_are_finite;
}

}  // namespace paraxis::detail::cuda
