#pragma once

#include <algorithm>
#include <vector>

#include "paraxis/core/index.hpp"

namespace paraxis::detail {

/// A rising number for each row, such as its line in the file. Only the gaps take memory.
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

  /// `shift` is added to the later numbers.
  void append(const line_numbers& later, index_t shift = 0) {
    for (const run& each : later.runs_) runs_.push_back({size_ + each.first_row, each.lead + shift - size_});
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
