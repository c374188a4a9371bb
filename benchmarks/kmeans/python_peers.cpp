#include "kmeans/python_peers.hpp"

#include <cstdlib>
#include <string_view>
#include <tuple>

#include "machine.hpp"

namespace paraxis::bench::kmeans_family {
namespace {

bool peers_are_wanted() {
  const char* setting = std::getenv("PARAXIS_BENCH_PEERS");
  return setting == nullptr || std::string_view(setting) != "0";
}

std::vector<std::string> ask(const peer_process& python, const row& job) {
  const std::string plan = argument_of(job.plan());
  if (job.timed == task::default_fit)
    return python.ask("kmeans.default_fit", job.clusters, all_threads(), plan);

  std::string start;
  for (const index_t i : starting_rows(job.data.rows, job.clusters)) start += detail::concat(i, ' ');
  if (job.timed == task::cpu_steps)
    return python.ask("kmeans.cpu_steps", start, timed_steps, all_threads(), plan);
  return python.ask("kmeans.gpu_steps", start, timed_steps, job.peer_uses_tf32 ? "tf32" : "full", plan);
}

}  // namespace

std::optional<peer_fit> python_peers::time(const row& job, const table& data) {
  if (!peers_are_wanted()) return std::nullopt;
  if (loaded_ != data.spec()) load(data);
  const std::vector<std::string> reply = ask(python_, job);
  return peer_fit{std::stod(reply.at(0)),
                  std::stol(reply.at(1)),
                  std::stod(reply.at(2)),
                  reply.at(3),
                  reply.at(4),
                  reply.at(5)};
}

void python_peers::load(const table& data) {
  const table_spec& spec = data.spec();
  loaded_.reset();
  std::ignore = python_.ask("kmeans.load", python_.share(data.bytes()), spec.rows, spec.cols,
                            numpy_name_of(spec.type), spec.order == row_major ? "C" : "F");
  loaded_ = spec;
}

}  // namespace paraxis::bench::kmeans_family
