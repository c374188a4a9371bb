#include "vectors/python_side.hpp"

#include <vector>

#include "machine.hpp"
#include "words.hpp"

namespace paraxis::bench::vectors_family {
namespace {

/// What each fit gets of the table, as an argument of a request.
std::string blocks_argument(const row& job) {
  return concat(job.row_blocks, ' ', job.column_blocks, ' ', job.is_half ? "float16" : "float32");
}

peer_run run_in(const std::vector<std::string>& reply, const row& job) {
  return {.name = job.peer,
          .seconds = std::stod(reply.at(0)),
          .description = reply.at(1),
          .handicap = reply.at(2)};
}

}  // namespace

const table& python_side::table_of(const source& data) {
  if (table_ && made_ == data) return *table_;
  table_.reset();
  const std::string path = python_.share(std::span<const char>());
  remark_ = python_.ask("vectors.make", data.kind, data.rows, data.cols, folder_of(data.where), path).at(0);
  made_ = data;
  return table_.emplace(data.rows, data.cols,
                        [&](std::span<float> values) { take_file(path, std::as_writable_bytes(values)); });
}

double python_side::inertia_of(const row& job, const centroid_rows& centroids) const {
  return std::stod(python_.ask("vectors.inertia", blocks_argument(job), share(centroids)).at(0));
}

peer_fit python_side::time_fit(const row& job, const centroid_rows& start) const {
  const std::vector<std::string> reply =
      python_.ask("vectors.fit", job.peer, blocks_argument(job), job.clusters, share(start), job.steps,
                  all_threads(), argument_of(job.plan));
  return {run_in(reply, job), std::stod(reply.at(3)), reply.at(4)};
}

peer_run python_side::time_search(const row& job, const centroid_rows& centroids, index_t m,
                                  index_t calls) const {
  return run_in(python_.ask("vectors.search", share(centroids), job.queries, m, calls, all_threads(),
                            argument_of(job.plan)),
                job);
}

std::string python_side::share(const centroid_rows& centroids) const {
  return python_.share(std::span(centroids.data(), static_cast<std::size_t>(centroids.size())));
}

}  // namespace paraxis::bench::vectors_family
