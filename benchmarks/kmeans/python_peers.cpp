#include "kmeans/python_peers.hpp"

#include <cstdlib>
#include <string_view>
#include <tuple>

#include "machine.hpp"

namespace paraxis::bench::kmeans_family {

std::vector<const char*> peers_of(const row& job) {
  const char* setting = std::getenv("PARAXIS_BENCH_PEERS");
  if (!job.has_peers || (setting != nullptr && std::string_view(setting) == "0")) return {};
  if (on_gpu(job.where)) return {job.peer_uses_tf32 ? "PyTorch in tf32" : "PyTorch"};
  if (job.is_default_fit || job.data.type == scalar::f64) return {"scikit-learn"};  // faiss has only floats.
  return {"scikit-learn", "faiss"};
}

peer_fit python_peers::time(const char* peer, const row& job, const table& data,
                            const centroid_rows& first_means) {
  if (loaded_ != data.spec()) load(data);
  std::string start;
  for (const index_t i : starting_rows(job.data.rows, job.clusters)) start += detail::concat(i, ' ');
  const std::vector<std::string> reply =
      job.is_default_fit
          ? python_.ask("kmeans.default_fit", job.clusters, all_threads(), argument_of(job.plan))
          : python_.ask("kmeans.steps", peer, start,
                        python_.share(std::span(first_means.data(), first_means.size())), timed_steps,
                        all_threads(), argument_of(job.plan));
  return {{peer, std::stod(reply.at(0)), std::stod(reply.at(1)), reply.at(2), reply.at(3)},
          std::stol(reply.at(4)),
          std::stod(reply.at(5)),
          reply.at(6)};
}

void python_peers::load(const table& data) {
  const table_spec& spec = data.spec();
  loaded_.reset();
  std::ignore = python_.ask("kmeans.load", python_.share(data.bytes()), spec.rows, spec.cols,
                            numpy_name_of(spec.type), spec.order == row_major ? "C" : "F");
  loaded_ = spec;
}

}  // namespace paraxis::bench::kmeans_family
