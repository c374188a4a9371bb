#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

#include "paraxis/backend/cpu/int8_products.hpp"
#include "paraxis/backend/cpu/scratch.hpp"
#include "paraxis/kmeans/cpu/int8_bounds.hpp"
#include "paraxis/kmeans/cpu/row_filter.hpp"
#include "paraxis/kmeans/cpu/row_reader.hpp"

#define PARAXIS_ONLY_AVX512
#define PARAXIS_SIMD_SOURCE "paraxis/kmeans/cpu/int8_filter.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

#ifdef __x86_64__
namespace paraxis::detail::cpu {

/// Shortlists each row's centroids by dot products of bytes, and measures the few on the list directly. It
/// leaves a row undecided if the list is too long for that to pay.
template <class T>
class int8_filter final : public row_filter<T> {
 public:
  /// Whether it saves more on the products than it spends on each row.
  static bool suits(simd_level simd, index_t cols, index_t clusters) {
    const index_t products = clusters * cols * (std::is_same_v<T, double> ? 2 : 1);
    return simd >= simd_level::vnni && cols >= 16 && cols <= most_int8_cols && products >= 80 * cols + 18432;
  }

  int8_filter(const executor& cpu, const cluster_table<T>& table, index_t most_clusters)
      : cpu_(cpu),
        table_(table),
        reader_(cpu.simd, table),
        engine_(cpu.simd),
        centre_(table.centre, table.centre + table.cols()),
        panels_{nullptr, nullptr, table.cols()},
        bytes_(host_buffer<std::int8_t>(round_up(most_clusters, unit), panels_.depth())),
        totals_(host_buffer<std::int32_t>(bytes_.rows(), 1)),
        terms_(host_buffer<float>(3, bytes_.rows())),
        tiles_(cpu.threads),
        pauses_(cpu.threads) {
    panels_.data = bytes_.data();
    panels_.totals = totals_.data();
    const index_t row_bytes = panels_.depth() + reader_.stride() * static_cast<index_t>(sizeof(T));
    block_rows_ = std::clamp((index_t{1} << 19) / row_bytes / unit * unit, unit, most_block_rows);
  }

  void prepare(const matrix_ref<const T>& centroids) override {
    centroids_ = centroids;
    const index_t padded = round_up(centroids.rows, unit);
    // A slab's bytes stay in the second-level cache while a block of rows meets them.
    const index_t widest = std::clamp<index_t>((index_t{384} << 10) / panels_.depth(), unit, widest_slab);
    slabs_ = partition::into(padded, ceil_div(padded, widest / unit * unit), unit);
    // Measuring a longer one would cost more than the products in `T` with every centroid.
    longest_list_ = std::max<index_t>(centroids.rows * table_.cols() / (6 * table_.cols() + 2048), 6);
    std::vector<quantised> rounded(padded);
    cpu_.for_rows(padded / unit, 2 * unit * panels_.depth(), [&](index_t first, index_t count) {
      const workspace space = make_workspace(1);
      for (index_t j = first * unit; j < (first + count) * unit; ++j) {
        std::fill_n(space.bytes, panels_.depth(), 0);
        if (j < centroids.rows) rounded[j] = quantise(&centroids(j, 0), 0, space.floats, space.bytes);
        panels_.set(j, space.bytes, rounded[j].total);
      }
    });
    write_terms(rounded);
  }

  void label(const row_list& rows, const label_sink& out, int worker) override {
    for (index_t done = 0; done < rows.count; done += block_rows_) {
      const row_list block = rows.part(done, block_rows_);
      if (is_paused(worker)) {
        for (index_t i = 0; i < block.count; ++i) out.label(block[i]) = undecided;
        continue;
      }
      const workspace space = make_workspace(block.count);
      shortlist_rows(block, centroid_terms::never / 2, space);
      index_t failures = 0;
      for (index_t i = 0; i < block.count; ++i) {
        const row_bound found = settle(space.lists[i], space.rows[i], out.bounds != nullptr, worker);
        out.label(block[i]) = found.label;
        if (out.bounds != nullptr) out.bounds[block[i]] = found;
        failures += found.label == undecided ? 1 : 0;
      }
      if (2 * failures > std::max(block.count, unit)) pauses_[worker] = blocks_in_a_pause;
    }
  }

  void bound_below(const row_list& rows, double* squares, int /*worker*/) override {
    std::fill_n(squares, rows.count, 0.0);
    for (index_t done = 0; done < rows.count && is_usable_; done += block_rows_) {
      const row_list block = rows.part(done, block_rows_);
      const workspace space = make_workspace(block.count);
      shortlist_rows(block, -centroid_terms::never, space);
      for (index_t i = 0; i < block.count; ++i) {
        if (space.lists[i].count == 0) squares[done + i] = space.lists[i].square_below(space.lists[i].rest);
      }
    }
  }

  [[nodiscard]] index_t height() const override { return unit; }

 private:
  static constexpr index_t unit = int8_panels::unit;
  static constexpr index_t most_block_rows = 192;
  static constexpr index_t widest_slab = avx512::product_row::most_vectors * int8_panels::width;
  /// After a block in which most rows stay undecided, a thread does not try this many. Labels are exact on
  /// either route, so they do not depend on which blocks a thread gets.
  static constexpr int blocks_in_a_pause = 15;

  /// One thread's memory for a block of rows.
  struct workspace {
    std::int8_t* bytes;
    float* floats;
    std::int32_t* products;
    T* staged;
    const T** rows;
    shortlist* lists;
  };

  /// A spare cache line avoids conflicts between rows.
  [[nodiscard]] index_t product_stride() const { return slabs_.piece + int8_panels::width; }

  [[nodiscard]] workspace make_workspace(index_t count) const {
    const index_t rows = round_up(count, unit);
    const auto [bytes, floats, products, staged, starts, lists] =
        thread_scratch::get_each<std::int8_t, float, std::int32_t, T, const T*, shortlist>(
            {rows * panels_.depth(), panels_.depth(), unit * product_stride(), count * reader_.stride(),
             count, count});
    return {bytes, floats, products, staged, starts, lists};
  }

  quantised quantise(const T* values, int bias, float* floats, std::int8_t* bytes) const {
    return avx512::quantise(values, centre_.data(), static_cast<T>(table_.scale), table_.cols(), bias, floats,
                            bytes);
  }

  [[nodiscard]] centroid_terms terms() const {
    return {&terms_.ref()(0, 0), &terms_.ref()(1, 0), &terms_.ref()(2, 0)};
  }

  void write_terms(const std::vector<quantised>& rounded) {
    float ratios = 0;
    is_usable_ = true;
    for (index_t j = 0; j < centroids_.rows && is_usable_; ++j) {
      is_usable_ = rounded[j].step > 0;
      const float length = std::max(std::sqrt(rounded[j].squared_length), rounded[j].residual * 16);
      if (is_usable_) ratios += rounded[j].residual / length;
    }
    if (!is_usable_) return;
    ratio_ = ratios / static_cast<float>(centroids_.rows);
    const centroid_terms to = terms();
    for (index_t j = 0; j < std::ssize(rounded); ++j) {
      to.base[j] =
          j < centroids_.rows ? (1 - int8_rounding) / 2 * rounded[j].squared_length : centroid_terms::never;
      to.step[j] = rounded[j].step;
      to.slack[j] = rounded[j].centroid_slack(ratio_);
    }
  }

  bool is_paused(int worker) {
    if (pauses_[worker] == 0) return !is_usable_;
    --pauses_[worker];
    return true;
  }

  void shortlist_rows(const row_list& rows, float ceiling, const workspace& space) const {
    const index_t depth = panels_.depth();
    reader_.read(rows, space.staged, space.rows);
    for (index_t slab = 0; slab < slabs_.count(); ++slab) {
      const auto first = static_cast<int>(slabs_.first(slab));
      const auto vectors = static_cast<int>(slabs_.size(slab) / int8_panels::width);
      for (index_t top = 0; top < rows.count; top += unit) {
        const index_t bottom = std::min(top + unit, rows.count);
        for (index_t i = top; i < bottom && slab == 0; ++i) {
          const quantised row =
              quantise(space.rows[i], engine_.left_bias(), space.floats, space.bytes + i * depth);
          space.lists[i].start(row, ratio_, ceiling);
        }
        avx512::multiply_int8(engine_, space.bytes + top * depth, bottom - top, panels_.from(first),
                              slabs_.size(slab), space.products, product_stride());
        for (index_t i = top; i < bottom; ++i) {
          const std::int32_t* products = space.products + (i - top) * product_stride();
          shortlist& list = space.lists[i];
          if (list.count >= 0)
            avx512::extend_shortlist({products, terms(), first, vectors, list.step, list.slack}, list);
        }
      }
    }
  }

  row_bound settle(shortlist& list, const T* row, bool wants_bounds, int worker) {
    list.prune();
    if (list.count < 1 || list.count > longest_list_) return {undecided};
    double own = list.square_above(list.ceiling);
    double others = list.square_below(centroid_terms::never);
    if (list.count > 1 && !measure_listed(list, row, own, others)) return break_tie(list, row, worker);
    const int label = list.entries[0].label;
    if (!wants_bounds) return {label};
    return row_bound::from_squares(label, own, std::min(others, list.square_below(list.rest)));
  }

  /// Moves the nearest entry to the front, and lowers the bounds on its squared distance and on the others'.
  /// Returns false if rounding leaves it in doubt.
  bool measure_listed(shortlist& list, const T* row, double& own, double& others) const {
    constexpr double underflow = 0x1p-100;
    // For sums in 64 parts, and for the reference's own rounding.
    const double rounding =
        static_cast<double>(table_.cols() + 1024) * std::max(epsilon_of<T> / 64.0, 0x1p-48);
    shortlist::entry* entries = list.entries;
    // The likeliest goes first, since its distance rules out about half of the others.
    std::iter_swap(entries,
                   std::ranges::min_element(entries, entries + list.count, {}, &shortlist::entry::floor));
    double least = std::numeric_limits<float>::max();
    for (int i = 0; i < list.count; ++i) {
      if (const double floor = list.square_below(entries[i].floor); floor > own) {
        others = std::min(others, floor);
        continue;
      }
      const double square = avx512::quick_squared_distance(row, &centroids_(entries[i].label, 0),
                                                           table_.cols(), static_cast<T>(table_.scale));
      if (!is_finite(square)) return false;
      others = std::min(others, std::max(square, least) * (1 - rounding) - underflow);
      if (square >= least) continue;
      least = square;
      own = square * (1 + rounding) + underflow;
      std::swap(entries[0], entries[i]);
    }
    return own < others;
  }

  /// By the distances that define the labels.
  row_bound break_tie(const shortlist& list, const T* row, int worker) {
    index_t listed[shortlist::capacity];
    for (int i = 0; i < list.count; ++i) listed[i] = list.entries[i].label;
    std::sort(listed, listed + list.count);
    buffer<T>& tile = tiles_[worker];
    if (tile.data() == nullptr) tile = tile_buffer<T>(1, table_.cols());
    nearest_so_far nearest;
    for (index_t done = 0; done < list.count; done += avx512::tile_height<T>) {
      const row_list part = row_list{0, list.count, listed}.part(done, avx512::tile_height<T>);
      pack_tile(avx512::isa{}, cluster_table<T>{centroids_}, part, tile.data());
      nearest.meet(cpu_.simd, table_, row, part, tile.data());
    }
    return {nearest.label != no_cluster ? nearest.label : undecided};
  }

  executor cpu_;
  cluster_table<T> table_;
  row_reader<T> reader_;
  int8_engine engine_;
  std::vector<T> centre_;
  int8_panels panels_;
  buffer<std::int8_t> bytes_;
  buffer<std::int32_t> totals_;
  buffer<float> terms_;
  std::vector<buffer<T>> tiles_;  ///< For each worker, once it has met a tie.
  std::vector<int> pauses_;       ///< How many more blocks each worker leaves undecided.
  index_t block_rows_ = 0;
  matrix_ref<const T> centroids_;
  partition slabs_;  ///< Of the padded centroids.
  index_t longest_list_ = 0;
  float ratio_ = 0;
  bool is_usable_ = false;  ///< Every centroid could be quantised.
};

}  // namespace paraxis::detail::cpu
#endif
