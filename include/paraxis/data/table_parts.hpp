#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "paraxis/backend/common/context.hpp"
#include "paraxis/backend/common/rank_rows.hpp"
#include "paraxis/data/double_buffer.hpp"
#include "paraxis/data/mapped_table.hpp"
#include "paraxis/data/resident_table.hpp"
#include "paraxis/data/staging_buffer.hpp"
#include "paraxis/data/table_ref.hpp"

namespace paraxis::detail {

template <class T>
struct table_part : weighted_rows<T> {
  index_t number = 0;     ///< Among this rank's parts.
  index_t first_row = 0;  ///< Among this rank's rows.
  /// The user's callback if this is the only part, and otherwise an empty one.
  const progress_callback* progress = nullptr;
};

/// The resident memory that an algorithm needs for each row in flight.
struct row_needs {
  double bytes = 0;
  bool is_resident = false;  ///< Whether it needs the row itself there, which a GPU then has to copy.
};

/// A table as a series of parts: each rank's rows, in chunks that fit the memory budget. A table in one piece
/// is used in place. Otherwise parts are double-buffered: the next is read and uploaded while this one is
/// processed.
template <class T, class K>
class table_parts {
 public:
  using visitor = std::function<void(const table_part<T>&)>;

  table_parts(const context<K>& where, const table_ref& table, const row_needs& needs)
      : context_(where), needs_(needs), source_(table.source<T>()) {
    if (source_ != nullptr) {
      cols_ = agreed_cols(where.ranks, true, source_->cols);
      require(cols_ >= 1, "a source must have at least 1 column, not ", cols_);
      require(static_cast<bool>(source_->read), "the source has no function to read with");
      part_rows_ = rows_in_a_part();
    } else {
      const widening_ref<T> values = table.widening<T>();
      cols_ = agreed_cols(where.ranks, values.rows > 0, values.cols);
      std::visit([&](const auto& column) { require_one_each(column, values.rows); }, table.weights);
      take_matrix({values, table.weights});
    }
  }

  [[nodiscard]] const context<K>& where() const { return context_; }
  [[nodiscard]] const rank_group& ranks() const { return context_.ranks; }
  [[nodiscard]] index_t cols() const { return cols_; }
  /// The most rows that a part has.
  [[nodiscard]] index_t part_rows() const { return part_rows_; }

  /// Whether this rank's rows are a single part, used in place.
  [[nodiscard]] bool is_in_one_piece() const { return source_ == nullptr && part_rows_ == held_.values.rows; }
  [[nodiscard]] bool is_source() const { return source_ != nullptr; }
  [[nodiscard]] bool can_be_read_again() const { return source_ == nullptr || source_->rewind; }
  [[nodiscard]] bool has_weights() const {
    return source_ != nullptr ? source_->has_weights : !std::holds_alternative<std::monostate>(held_.weights);
  }
  [[nodiscard]] const weighted_rows<T>& only_piece() const { return held_; }
  /// One piece on one rank, so nothing is summed over parts or ranks.
  [[nodiscard]] bool is_whole() const { return is_in_one_piece() && ranks().is_alone(); }

  /// Known after the first pass.
  [[nodiscard]] index_t own_rows() const { return counted_.own; }
  [[nodiscard]] index_t rows_before() const { return counted_.before; }
  [[nodiscard]] index_t all_rows() const { return counted_.all; }

  /// Reads a source into memory, and keeps it there, if all of it fits the budget.
  void hold_if_it_fits(const stage& stage) {
    if (source_ == nullptr) return;
    const double budget = std::min(source_budget(), usable_memory()) / 2;
    const auto most = static_cast<index_t>(budget / bytes_of_a_row()) + 1;
    if (source_->rewind && source_->expected_rows.value_or(0) >= most) return;
    if (source_->rewind) source_->rewind();
    store_ = staging_buffer(*source_, most);
    held_ = store_.fill_from(*source_, stage);
    if (held_.values.rows < most) {
      source_ = nullptr;
      take_matrix(held_);
    } else if (source_->rewind) {
      held_ = {};
      store_ = {};
    }
  }

  /// Copies the only piece into the back end's memory, unless it is there.
  void make_resident() {
    if (held_.values.on_device == K::on_device) return require_placed(context_.k, held_.values);
    copy_ = {context_.k, held_.values, row_major};
    held_.values = copy_.ref();
  }

  /// Visits each part that has rows, or only those that are `wanted`. The first pass is collective. An
  /// `invalid_entry` is rethrown with its global row number.
  void for_each(const progress_callback& progress, std::string_view name, const visitor& visit,
                const std::vector<bool>* wanted = nullptr) {
    fault entry;
    index_t rows = 0;
    const auto visit_part = [&](const table_part<T>& part) {
      try {
        visit(part);
      } catch (const invalid_entry&) {
        entry = fault::current().below(part.first_row);
        throw;
      }
    };
    try {
      if (!is_in_one_piece()) {
        rows = visit_double_buffered({progress, name}, visit_part, wanted);
      } else if (rows = held_.values.rows; rows > 0 && (wanted == nullptr || wanted->front())) {
        visit_part({held_, 0, 0, &progress});
      }
    } catch (const invalid_entry&) {
      if (!entry) throw;
    }
    if (!std::exchange(is_counted_, true)) counted_ = {ranks(), rows};
    if (entry) entry.below(rows_before()).raise();
    require(wanted != nullptr || rows == own_rows(), "the source gave ", own_rows(),
            " rows at first, and then ", rows, rows > own_rows() ? " or more" : "");
  }

 private:
  static constexpr double default_source_budget = 1 << 28;
  static constexpr double ample_part = 1 << 25;

  struct slot {
    staging_buffer<T> staging;
    table_buffer<T> resident;
    table_part<T> part;
  };

  static void require_one_each(std::monostate /*none*/, index_t /*rows*/) {}
  static void require_one_each(const auto& weights, index_t rows) {
    require(weights.rows == rows, "there are ", weights.rows, " weights for ", rows, " rows");
  }

  [[nodiscard]] double bytes_of_a_row() const {
    return bytes_of<T>(1, cols_) + needs_.bytes + sizeof(double);
  }

  [[nodiscard]] double source_budget() const {
    return context_.memory_budget > 0 ? static_cast<double>(context_.memory_budget) : default_source_budget;
  }

  /// Two parts take a quarter of the budget at most, which leaves room for kernels' copies of one.
  [[nodiscard]] index_t rows_in_a_part() const {
    const double wanted = std::max(ample_part, bytes_of<T>(8 * cols_, cols_));
    return std::max<index_t>(static_cast<index_t>(std::min(wanted, source_budget() / 8) / bytes_of_a_row()),
                             1);
  }

  void take_matrix(const weighted_rows<T>& table) {
    held_ = table;
    const bool is_copied = needs_.is_resident && table.values.on_device != K::on_device;
    const double copied = is_copied ? bytes_of<char>(cols_, table.values.entry_bytes()) : 0;
    const double bytes = static_cast<double>(table.values.rows) * (needs_.bytes + copied);
    bool fits = context_.memory_budget == 0 || bytes <= source_budget();
    if constexpr (K::on_device)
      fits = fits && (bytes <= ample_part || bytes <= 0.9 * context_.k.spare_bytes());
    part_rows_ = fits ? table.values.rows : std::min(rows_in_a_part(), table.values.rows);
  }

  /// Returns the number of rows read.
  index_t visit_double_buffered(const stage& stage, const visitor& visit, const std::vector<bool>* wanted) {
    const bool is_staged = K::on_device && !held_.values.on_device;
    require_placed(context_.k, held_.values);
    for (slot& next : slots_) {
      if (source_ != nullptr && next.staging.capacity() == 0)
        next.staging = staging_buffer(*source_, part_rows_);
      if (is_staged && next.resident.capacity() == 0)
        next.resident = {context_.k, part_rows_, cols_, held_.values.entry_bytes()};
    }
    context_.k.finish();

    const index_t known = source_ == nullptr ? held_.values.rows : source_->expected_rows.value_or(0);
    const auto total = static_cast<double>(is_counted_ ? own_rows() : known);
    index_t rows = 0;
    stage.report(0.0);
    double_buffer parts([&](double_buffer& buffers) { rows = fetch_parts(buffers, wanted); });
    parts.consume_all([&](int filled) {
      const table_part<T>& part = slots_[filled].part;
      visit(part);
      context_.k.finish();
      stage.report(total > 0 ? std::min(static_cast<double>(part.first_row + part.values.rows) / total, 1.0)
                             : 0);
    });
    return rows;
  }

  /// Runs on the double buffer's producer thread.
  index_t fetch_parts(double_buffer& buffers, const std::vector<bool>* wanted) {
    static const progress_callback no_progress;
    const auto copier = copy_executor();
    if (source_ != nullptr && source_->rewind) source_->rewind();
    const index_t parts = wanted == nullptr
                              ? std::numeric_limits<index_t>::max()
                              : wanted->rend() - std::find(wanted->rbegin(), wanted->rend(), true);
    index_t first = 0;
    bool has_ended = false;
    for (index_t number = 0; number < parts && !has_ended; ++number) {
      const int free = buffers.acquire_slot();
      if (free == double_buffer::no_slot) break;
      slot& next = slots_[free];
      const bool is_wanted = wanted == nullptr || (*wanted)[number];
      weighted_rows<T> rows;
      if (first < held_.values.rows) {
        rows = held_.middle_rows(first, std::min(part_rows_, held_.values.rows - first));
      } else if (source_ != nullptr && !is_wanted && source_->skip) {
        source_->skip(rows.values.rows = part_rows_);
      } else {
        if (source_ != nullptr) rows = next.staging.fill_from(*source_);
        has_ended = rows.values.rows < part_rows_;
      }
      next.part = {rows, number, first, &no_progress};
      first += rows.values.rows;
      if (is_counted_ && first > own_rows()) break;
      if (rows.values.rows == 0 || !is_wanted) continue;
      if (next.resident.capacity() > 0) {
        next.part.values = next.resident.fill_from(copier, rows.values, row_major);
        copier.finish();
      }
      buffers.commit_slot();
    }
    return first;
  }

  [[nodiscard]] K copy_executor() const {
    if constexpr (K::on_device) return context_.k.on_upload_stream();
    return context_.k;
  }

  context<K> context_;
  row_needs needs_;
  const row_source<T>* source_ = nullptr;
  index_t cols_ = 0;
  index_t part_rows_ = 0;
  weighted_rows<T> held_;  ///< All of a matrix, or the start of a source that cannot be read again.
  staging_buffer<T> store_;
  resident_table<T> copy_;
  std::array<slot, 2> slots_;
  rank_rows counted_{{}, 0};
  bool is_counted_ = false;
};

/// For an algorithm whose only state for each row is its weight.
template <class T, class K>
table_parts<T, K> parts_of(const context<K>& where, const table_ref& table, bool is_resident = false) {
  const double bytes = std::holds_alternative<std::monostate>(table.weights) ? 0 : 2 * sizeof(double);
  return {where, table, {bytes, is_resident}};
}

/// 0 for a source, whose row count is unknown.
template <class T>
index_t rows_of(const table_ref& table) {
  if (const sparse_ref<T>* sparse = table.sparse<T>()) return sparse->rows;
  return table.source<T>() != nullptr ? 0 : table.widening<T>().rows;
}

template <class T>
index_t cols_of(const table_ref& table) {
  if (const sparse_ref<T>* sparse = table.sparse<T>()) return sparse->cols;
  const row_source<T>* source = table.source<T>();
  return source != nullptr ? source->cols : table.widening<T>().cols;
}

}  // namespace paraxis::detail
