#include "pieces.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

#include "paraxis/backend/cpu/runtime.hpp"
#include "records.hpp"

// What `omp parallel` calls, in GCC's runtime and in LLVM's. Weak, so that reading needs neither.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::weak]] void GOMP_parallel(void (*body)(void*), void* data, unsigned threads,
                                            unsigned flags);

namespace paraxis::detail {
namespace {

thread_local int scopes_between_computations = 0;

void launch_threads(int threads, const std::function<void(int)>& work) {
  std::atomic<int> workers = 0;
  auto join_in = [&] { work(workers++); };
  if (scopes_between_computations > 0 && GOMP_parallel != nullptr)
    return GOMP_parallel([](void* call) { (*static_cast<decltype(join_in)*>(call))(); }, &join_in, threads,
                         0);
  std::vector<std::jthread> others;
  for (int worker = 1; worker < threads; ++worker) others.emplace_back(join_in);
  join_in();
}

}  // namespace

between_computations::between_computations() {
  ++scopes_between_computations;
}

between_computations::~between_computations() {
  --scopes_between_computations;
}

int thread_count(int threads) {
  return threads > 0 ? std::min(threads, cpu::most_threads)
                     : std::max<int>(std::thread::hardware_concurrency(), 1);
}

void share_tasks(index_t tasks, int threads, const std::function<void(index_t)>& work) {
  const cpu::runtime team{.threads = static_cast<int>(std::clamp<index_t>(tasks, 1, thread_count(threads))),
                          .launch = launch_threads};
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
