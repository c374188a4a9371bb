#pragma once

#include <algorithm>
#include <vector>

#include "paraxis/core/index.hpp"

namespace paraxis::detail {

/// Each row's line in its file. Only the gaps take memory.
class line_numbers {
 public:
  [[nodiscard]] index_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

  index_t operator[](index_t row) const {
    return row + (std::ranges::upper_bound(runs_, row, {}, &run::first_row) - 1)->lead;
  }

  void push_back(index_t line) {
    if (runs_.empty() || runs_.back().lead != line - size_) runs_.push_back({size_, line - size_});
    ++size_;
  }

  void append(const line_numbers& later) {
    for (const run& each : later.runs_) runs_.push_back({size_ + each.first_row, each.lead - size_});
    size_ += later.size_;
  }

 private:
  struct run {
    index_t first_row;
    index_t lead;  ///< Of the lines over the rows.
  };

  std::vector<run> runs_;
  index_t size_ = 0;
};

}  // namespace paraxis::detail
