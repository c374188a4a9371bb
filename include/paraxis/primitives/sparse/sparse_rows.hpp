#pragma once

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "paraxis/primitives/sparse/kernels.hpp"
#include "paraxis/primitives/sparse/structure_tasks.hpp"

namespace paraxis::detail {

template <class T, any_executor K>
[[noreturn]] void refuse_offset(const K& k, const sparse_ref<T>& x, index_t i) {
  throw invalid_input(concat("a sparse table's offsets must never fall, and must lie from 0 to its ",
                             x.entries, " entries, but offset ", i, " (counting from 0) is ",
                             read_index(k, x.offsets, i, x.on_device)));
}

template <class T, any_executor K>
[[noreturn]] void refuse_index(const K& k, const sparse_ref<T>& x, index_t entry) {
  const index_t index = read_index(k, x.indices, entry, x.on_device);
  const index_t line = first_not(
      0, x.lines(), [&](index_t i) { return read_index(k, x.offsets, i + 1, x.on_device) <= entry; });
  if (x.order == row_major) {
    throw invalid_entry(
        line, index, concat("the table has ", x.cols, " columns, but row ", line, " has the index ", index));
  }
  throw invalid_input(concat("the table has ", x.rows, " rows, but column ", line, " has the index ", index,
                             " (counting from 0)"));
}

/// Checks a resident matrix, and narrows it to the entries that its lines hold. Returns whether every line's
/// indices strictly increase.
template <class T, any_executor K>
bool check_lines(const K& k, sparse_ref<T>& x) {
  const index_t first = read_index(k, x.offsets, 0, x.on_device);
  const index_t last = read_index(k, x.offsets, x.lines(), x.on_device);
  if (first < 0 || first > x.entries) refuse_offset(k, x, 0);
  if (last < first || last > x.entries) refuse_offset(k, x, x.lines());

  const index_t items = ceil_div(std::max(x.lines(), last - first), check_structure::run);
  const buffer<structure_report> reports = k.template allocate<structure_report>(items, 1);
  k.for_items(items, check_structure{x.indices, x.offsets, partition::into(x.lines(), items, 1),
                                     x.line_length(), first, last, reports.data()});
  structure_report all;
  for (const structure_report& report : fetch(k, reports)) {
    all = {std::min(all.bad_offset, report.bad_offset), std::min(all.bad_entry, report.bad_entry),
           all.descents + report.descents};
  }
  if (all.bad_offset != nowhere) refuse_offset(k, x, all.bad_offset);
  if (all.bad_entry != nowhere) refuse_index(k, x, all.bad_entry);
  x.skipped = first;
  x.entries = last;
  return all.descents == 0;
}

/// A resident copy, which has no skipped entries.
template <class T, any_executor K>
sparse_buffer<T> resident_copy(const K& k, const sparse_ref<T>& x) {
  sparse_buffer<T> copy(k, x);
  if (x.skipped > 0)
    k.for_entries(x.lines() + 1, 1, lower_offsets{copy.ref().offsets, x.skipped, copy.output().offsets});
  return copy;
}

template <class T, sparse_kernels<T> K>
sparse_buffer<T> in_other_order(const K& k, const sparse_ref<T>& x) {
  sparse_buffer<T> copy(k, x.rows, x.cols, x.stored(), x.transposed().order);
  transpose_lines(k, x, copy.output());
  return copy;
}

/// A sparse matrix as kernels read it: resident compressed rows, whose indices strictly increase. They are
/// the caller's own where that already holds, and otherwise a copy in which repeated indices are added up.
template <class T>
class sparse_rows {
 public:
  sparse_rows() = default;

  /// Throws `invalid_input` for an offset or an index that is out of range.
  template <sparse_kernels<T> K>
  sparse_rows(const K& k, const sparse_ref<T>& x) : ref_(x) {
    require_placed(k, x);
    if (x.on_device != K::on_device) hold(resident_copy(k, x));
    const bool is_in_order = check_lines(k, ref_);
    // Each change of order sorts.
    if (!is_in_order && ref_.order == row_major) hold(in_other_order(k, ref_));
    if (ref_.order == column_major) hold(in_other_order(k, ref_));
    if (!is_in_order) add_up_repeats(k);
  }

  [[nodiscard]] const sparse_ref<T>& ref() const { return ref_; }

 private:
  void hold(sparse_buffer<T> copy) {
    copy_ = std::move(copy);
    ref_ = copy_.ref();
  }

  template <any_executor K>
  void add_up_repeats(const K& k) {
    const buffer<index_t> counts = k.template allocate<index_t>(ref_.rows, 1);
    k.for_entries(ref_.rows, 1, count_distinct{ref_.indices, ref_.offsets, counts.data()});
    std::vector<index_t> ends = fetch(k, counts);
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    if (ends.back() == ref_.stored()) return;
    upload_into(k, ends, counts);
    sparse_buffer<T> merged(k, ref_.rows, ref_.cols, ends.back(), row_major);
    k.for_entries(ref_.rows, 1, merge_repeats<T>{ref_, counts.data(), merged.output()});
    hold(std::move(merged));
  }

  sparse_buffer<T> copy_;
  sparse_ref<T> ref_;
};

}  // namespace paraxis::detail
