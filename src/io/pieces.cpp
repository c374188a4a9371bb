#include "pieces.hpp"

#include <algorithm>
#include <thread>

#include "paraxis/backend/cpu/runtime.hpp"
#include "records.hpp"

namespace paraxis::detail {
namespace {

void launch_threads(int threads, const std::function<void(int)>& work) {
  std::vector<std::jthread> others;
  for (int worker = 1; worker < threads; ++worker) others.emplace_back(work, worker);
  work(0);
}

}  // namespace

text_pieces::text_pieces(const shared_bytes& file, std::string_view part, int threads)
    : file_(file), threads_(threads > 0 ? threads : std::max<int>(std::thread::hardware_concurrency(), 1)) {
  constexpr std::size_t usual_size = std::size_t{1} << 21U;
  while (!part.empty()) {
    line_cursor after{part.substr(std::min(usual_size, part.size()))};
    after.take();
    pieces_.push_back(part.substr(0, part.size() - after.rest.size()));
    file.release(pieces_.back());
    part = after.rest;
  }
}

void text_pieces::for_each(const std::function<void(index_t)>& work) const {
  const cpu::runtime team{
      .threads = static_cast<int>(std::min<index_t>(threads_, std::max<index_t>(count(), 1))),
      .launch = launch_threads};
  team.for_each(count(), {}, [&](index_t piece, int /*worker*/) {
    work(piece);
    file_.release(pieces_[piece]);
  });
}

}  // namespace paraxis::detail
