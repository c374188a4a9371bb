#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "bytes.hpp"
#include "paraxis/core/partition.hpp"

namespace paraxis::detail {

/// Calls `work(task)` in any order. `threads` is 0 for `default_threads()`.
void share_tasks(index_t tasks, int threads, const std::function<void(index_t)>& work);

/// What `scan(first, end)` finds in each block of rows, in order.
template <class Scan>
auto scan_blocks(index_t rows, int threads, Scan scan) {
  const partition blocks{rows, 1 << 15};
  std::vector<decltype(scan(0, 0))> found(blocks.count());
  share_tasks(blocks.count(), threads, [&](index_t block) {
    found[block] = scan(blocks.first(block), blocks.first(block) + blocks.size(block));
  });
  return found;
}

int thread_count(int threads);

/// Part of a file's text, cut between lines into pieces that threads can take.
class text_pieces {
 public:
  /// `threads` is 0 for `default_threads()`.
  text_pieces(const shared_bytes& file, std::string_view part, int threads);

  [[nodiscard]] index_t count() const { return std::ssize(pieces_); }
  [[nodiscard]] std::string_view operator[](index_t piece) const { return pieces_[piece]; }

  /// Calls `work(piece)` in any order, and lets the system take back each piece's memory afterwards.
  void for_each(const std::function<void(index_t)>& work) const;

 private:
  const shared_bytes& file_;
  std::vector<std::string_view> pieces_;
  int threads_;
};

}  // namespace paraxis::detail
