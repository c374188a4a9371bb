#include "pieces.hpp"

#include <algorithm>

#include "paraxis/backend/cpu/executor.hpp"
#include "records.hpp"

namespace paraxis::detail {

int thread_count(int threads) {
  return std::min(threads > 0 ? threads : default_threads(), cpu::most_threads);
}

void share_tasks(index_t tasks, int threads, const std::function<void(index_t)>& work) {
  const cpu::executor team{.threads = tasks > 1 ? thread_count(threads) : 1};
  team.for_each(tasks, {}, [&](index_t task, int /*worker*/) { work(task); });
}

text_pieces::text_pieces(const shared_bytes& file, std::string_view part, int threads)
    : file_(file), threads_(thread_count(threads)) {
  const auto usual_size = std::clamp<std::size_t>(part.size() / threads_, 1U << 17U, 1U << 21U);
  while (!part.empty()) {
    line_cursor after{part.substr(std::min(usual_size, part.size()))};
    after.take();
    pieces_.push_back(part.substr(0, part.size() - after.rest.size()));
    file.release(pieces_.back());
    part = after.rest;
  }
}

void text_pieces::for_each(const std::function<void(index_t)>& work) const {
  share_tasks(count(), threads_, [&](index_t piece) {
    work(piece);
    file_.release(pieces_[piece]);
  });
}

}  // namespace paraxis::detail
