#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cpu/segments.hpp"
#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/core/buffer.hpp"
#include "paraxis/core/random.hpp"
#include "paraxis/primitives/quantiles/cpu/bracket.hpp"
#include "paraxis/primitives/quantiles/rank_query.hpp"
#include "paraxis/primitives/reductions/cpu/panel_io.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/primitives/quantiles/cpu/scan_bracket.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

// Exact order statistics. In a long table, a sample brackets each wanted value, and one pass keeps the few
// percent that fall inside, as in Floyd and Rivest's selection.
namespace paraxis::detail::cpu {

/// Reorders `values`, which start at rank `base`, to find those of the strictly ascending `ranks`.
inline void select_ranks(std::span<double> values, index_t base, std::span<const index_t> ranks,
                         double* found) {
  if (ranks.empty()) return;
  const std::size_t middle = ranks.size() / 2;
  const index_t place = ranks[middle] - base;
  std::nth_element(values.begin(), values.begin() + place, values.end());
  found[middle] = values[place];
  select_ranks(values.first(place), base, ranks.first(middle), found);
  select_ranks(values.subspan(place + 1), base + place + 1, ranks.subspan(middle + 1), found + middle + 1);
}

struct repeated_value {
  double value;
  index_t places;
};

inline void select_ranks(std::span<repeated_value> values, index_t base, std::span<const index_t> ranks,
                         double* found) {
  if (ranks.empty() || values.size() == 1) {
    std::fill_n(found, ranks.size(), values.front().value);
    return;
  }
  const index_t half = std::ssize(values) / 2;
  std::nth_element(values.begin(), values.begin() + half, values.end(),
                   [](const repeated_value& a, const repeated_value& b) { return a.value < b.value; });
  index_t split = base;
  for (const repeated_value& lower : values.first(half)) split += lower.places;
  const index_t early = std::lower_bound(ranks.begin(), ranks.end(), split) - ranks.begin();
  select_ranks(values.first(half), base, ranks.first(early), found);
  select_ranks(values.subspan(half), split, ranks.subspan(early), found + early);
}

template <class T>
void select_in_copy(const matrix_ref<const T>& column, const rank_query& query, double* found) {
  if (query.places == nullptr) {
    const buffer<double> copy = host_buffer<double>(column.rows, 1);
    for (index_t row = 0; row < column.rows; ++row) copy.data()[row] = column(row, 0);
    return select_ranks(std::span(copy.data(), column.rows), 0, query.ranks, found);
  }
  std::vector<repeated_value> copy;
  for (index_t row = 0; row < column.rows; ++row) {
    if (query.places[row] > 0) copy.push_back({column(row, 0), query.places[row]});
  }
  select_ranks(copy, 0, query.ranks, found);
}

inline std::optional<double> value_at(bracket& seen, index_t rank) {
  const index_t place = rank - seen.below - seen.at_low;
  const index_t size = std::ssize(seen.between);
  if (rank < seen.below || place >= size + seen.at_high) return std::nullopt;
  if (place < 0) return seen.low;
  if (place >= size) return seen.high;
  std::nth_element(seen.between.begin(), seen.between.begin() + place, seen.between.end());
  return seen.between[place];
}

/// Which rows to sample, and which of the sample's ranks enclose the wanted ones.
class sample_plan {
 public:
  sample_plan(index_t rows, const std::vector<index_t>& ranks)
      : rows_(rows), size_(static_cast<index_t>(2 * std::pow(static_cast<double>(rows), 2.0 / 3))) {
    // 4.4 standard errors of the sample median's rank: about one bracket in 100,000 misses.
    const auto margin = static_cast<index_t>(2.2 * std::sqrt(static_cast<double>(size_)));
    for (const index_t rank : ranks) {
      const auto centre = static_cast<index_t>(static_cast<double>(rank) / stride());
      if (bounds_.empty() || centre - margin > bounds_.back())
        bounds_.insert(bounds_.end(), 2, std::max<index_t>(centre - margin, 0));
      bounds_.back() = std::min(centre + margin, size_ - 1);
      bracket_of_.push_back(brackets() - 1);
    }
  }

  [[nodiscard]] bool pays() const { return rows_ >= 1 << 15 && brackets() <= 8; }
  [[nodiscard]] index_t size() const { return size_; }
  [[nodiscard]] index_t brackets() const { return std::ssize(bounds_) / 2; }
  [[nodiscard]] index_t bracket_of(index_t wanted) const { return bracket_of_[wanted]; }

  /// Stratified: a random row in each stretch of the table, so that periodic data cannot alias.
  [[nodiscard]] index_t row(index_t draw) const {
    const double place = static_cast<double>(draw) + unit_uniform(0, draw);
    return std::min(static_cast<index_t>(place * stride()), rows_ - 1);
  }

  void set_bounds(double* sample, bracket* column) const {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    std::vector<double> found(bounds_.size());
    select_ranks(std::span(sample, size_), 0, bounds_, found.data());
    if (bounds_.front() == 0) found.front() = -infinity;
    if (bounds_.back() == size_ - 1) found.back() = infinity;
    for (index_t i = 0; i < brackets(); ++i) column[i] = {found[2 * i], found[2 * i + 1]};
  }

 private:
  [[nodiscard]] double stride() const { return static_cast<double>(rows_) / static_cast<double>(size_); }

  index_t rows_;
  index_t size_;
  std::vector<index_t> bounds_;
  std::vector<index_t> bracket_of_;
};

/// Empty brackets, column by column.
template <class T>
std::vector<bracket> brackets_from_sample(const executor& cpu, const matrix_ref<const T>& x,
                                          const sample_plan& plan) {
  const buffer<double> scratch = host_buffer<double>(plan.size(), x.cols, column_major);
  const matrix_ref<double> sample = scratch.ref();
  cpu.for_rows(sample.rows, x.cols, [&](index_t first, index_t count) {
    for (index_t draw = first; draw < first + count; ++draw) {
      const index_t row = plan.row(draw);
      for (index_t col = 0; col < x.cols; ++col) sample(draw, col) = x(row, col);
    }
  });
  std::vector<bracket> brackets(x.cols * plan.brackets());
  cpu.for_each(x.cols, {}, [&](index_t col, int /*worker*/) {
    plan.set_bounds(&sample(0, col), &brackets[col * plan.brackets()]);
  });
  return brackets;
}

/// Each worker's own brackets, filled from its share of the rows.
template <class T>
std::vector<std::vector<bracket>> scan_rows(const executor& cpu, const matrix_ref<const T>& x,
                                            const std::vector<bracket>& empty, const stage& stage) {
  constexpr index_t depth = 248;
  const partition segments = partition::into(x.rows, 256, depth);
  const index_t each = std::ssize(empty) / x.cols;
  std::vector<std::vector<bracket>> shares(cpu.workers_for(segments.count()), empty);
  const buffer<double> scratch = host_buffer<double>(std::ssize(shares), x.cols * depth);
  cpu.for_each(segments.count(), stage, [&](index_t segment, int worker) {
    double* tile = &scratch.ref()(worker, 0);
    const partition blocks{segments.size(segment), depth};
    for (index_t block = 0; block < blocks.count(); ++block) {
      const auto rows = x.middle_rows(segments.first(segment) + blocks.first(block), blocks.size(block));
      load_panels(cpu.simd, unmapped(rows.transposed()), panels<double>::by_rows(tile, depth));
      with_simd(cpu.simd, [&](auto isa) {
        for (index_t i = 0; i < std::ssize(empty); ++i)
          scan_bracket(isa, tile + i / each * depth, rows.rows, shares[worker][i]);
      });
    }
  });
  return shares;
}

template <class T>
void select_by_brackets(const executor& cpu, const matrix_ref<const T>& x, const rank_query& query,
                        const sample_plan& plan, double* found, const stage& stage) {
  const std::vector<bracket> empty = brackets_from_sample(cpu, x, plan);
  const std::vector<std::vector<bracket>> shares = scan_rows(cpu, x, empty, stage);
  const index_t wanted = std::ssize(query.ranks);
  cpu.for_each(x.cols, {}, [&](index_t col, int /*worker*/) {
    const index_t first = col * plan.brackets();
    std::vector<bracket> whole(empty.begin() + first, empty.begin() + first + plan.brackets());
    for (const std::vector<bracket>& share : shares) {
      for (index_t i = 0; i < plan.brackets(); ++i) whole[i].merge(share[first + i]);
    }
    for (index_t i = 0; i < wanted; ++i) {
      const std::optional<double> value = value_at(whole[plan.bracket_of(i)], query.ranks[i]);
      if (!value) return select_in_copy(x.middle_cols(col, 1), query, found + col * wanted);
      found[col * wanted + i] = *value;
    }
  });
}

template <class T>
std::vector<double> order_statistics(const executor& cpu, const matrix_ref<const T>& x,
                                     const rank_query& query, const stage& stage) {
  const index_t wanted = std::ssize(query.ranks);
  std::vector<double> found(x.cols * wanted);
  if (query.places == nullptr) {
    if (const sample_plan plan(x.rows, query.ranks); plan.pays()) {
      const partition tiles = partition::into(x.cols, ceil_div(x.cols, 128), 1);
      for (index_t tile = 0; tile < tiles.count(); ++tile) {
        select_by_brackets(cpu, x.middle_cols(tiles.first(tile), tiles.size(tile)), query, plan,
                           &found[tiles.first(tile) * wanted], stage);
      }
      return found;
    }
  }
  cpu.for_each(x.cols, stage, [&](index_t col, int /*worker*/) {
    select_in_copy(x.middle_cols(col, 1), query, &found[col * wanted]);
  });
  return found;
}

}  // namespace paraxis::detail::cpu
