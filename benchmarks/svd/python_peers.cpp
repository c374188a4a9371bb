#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "machine.hpp"
#include "svd/peers.hpp"

namespace paraxis::bench::svd_family {
namespace {

factors take_factors(const std::string& path, const problem_spec& spec) {
  std::ifstream file(path, std::ios::binary);
  std::filesystem::remove(path);  // Before the system starts writing it to disk behind someone's timing.
  const auto next = [&](index_t rows) {
    std::vector<double> part(rows * spec.rank() * spec.count);
    if (!file.read(reinterpret_cast<char*>(part.data()), std::ssize(part) * size_of(scalar::f64))) {
      throw std::runtime_error("the peer's answer is too short");
    }
    return part;
  };
  return {next(spec.rows), next(1), next(spec.cols)};
}

}  // namespace

peer_answer time_in_python(const peer_process& python, const char* name, const problem& data,
                           const schedule& plan) {
  const problem_spec& spec = data.spec;
  const std::string path = python.share(std::span(data.entries));
  const std::vector<std::string> reply =
      python.ask("svd.time", name, path, spec.rows, spec.cols, numpy_name_of(spec.type), all_threads(),
                 argument_of(plan));
  return {std::stod(reply.at(0)), take_factors(path, spec), reply.at(1), reply.at(2)};
}

}  // namespace paraxis::bench::svd_family
