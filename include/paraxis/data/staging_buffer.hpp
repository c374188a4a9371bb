#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <span>
#include <variant>

#include "paraxis/core/buffer.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/data/row_source.hpp"
#include "paraxis/data/row_weights.hpp"
#include "paraxis/data/table_ref.hpp"

namespace paraxis::detail {

/// Some rows with their weights.
template <class T>
struct weighted_rows {
  widening_ref<T> values{};
  weights_ref weights{};

  operator table_ref() const { return stored_table(values, weights); }

  [[nodiscard]] weighted_rows middle_rows(index_t first, index_t count) const {
    const auto cut = [&]<class W>(const W& column) -> weights_ref {
      if constexpr (std::same_as<W, std::monostate>) {
        return column;
      } else {
        return column.middle_rows(first, count);
      }
    };
    return {values.middle_rows(first, count), std::visit(cut, weights)};
  }
};

/// Host memory that a source is read into.
template <class T>
class staging_buffer {
 public:
  staging_buffer() = default;
  staging_buffer(const row_source<T>& source, index_t rows)
      : values_(host_buffer<T>(rows, source.cols)),
        weights_(source.has_weights ? host_buffer<double>(rows, 1) : buffer<double>()) {}

  [[nodiscard]] index_t capacity() const { return values_.rows(); }

  /// Fewer rows than the capacity mean that the source has ended. The sizes of its reads do not affect the
  /// result.
  weighted_rows<T> fill_from(const row_source<T>& source, const stage& stage = {}) const {
    const index_t between_reports = ceil_div(index_t{1} << 24, source.cols);
    index_t rows = 0;
    for (index_t count = 1; count > 0 && rows < capacity(); rows += count) {
      stage.report(rows, std::clamp(source.expected_rows.value_or(capacity()), rows + 1, capacity()));
      const index_t wanted = std::min(capacity() - rows, between_reports);
      std::span<double> weights;
      if (source.has_weights) weights = {weights_.data() + rows, static_cast<std::size_t>(wanted)};
      count = source.read({host_view(&values_.ref()(rows, 0), wanted, source.cols, row_major), weights});
      require(count >= 0 && count <= wanted, "the source says that it read ", count, " rows into room for ",
              wanted);
    }
    const weighted_rows<T> all{values_.cref(), source.has_weights ? weights_.cref() : weights_ref()};
    return all.middle_rows(0, rows);
  }

 private:
  buffer<T> values_;
  buffer<double> weights_;
};

}  // namespace paraxis::detail
