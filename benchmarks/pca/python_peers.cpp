#include "pca/python_peers.hpp"

#include <tuple>

namespace paraxis::bench::pca_family {
namespace {

const char* server_name_of(rival peer) {
  if (peer == rival::scikit_learn) return "scikit_learn";
  if (peer == rival::incremental) return "incremental";
  return peer == rival::torch_gram ? "torch_gram" : "torch_lowrank";
}

const char* measure_of(const row& job) {
  return job.is_approximate() ? "missed_variance" : "worst_error";
}

}  // namespace

peer_run python_peers::time(const row& job, const table& data, int threads) {
  if (loaded_ != data.spec()) load(data, job);
  const std::vector<std::string> reply =
      python_.ask("pca.time", server_name_of(job.against), threads, measure_of(job),
                  argument_of(job.against == rival::incremental ? single_run : job.plan));
  return {reply.at(0), std::stod(reply.at(1)), std::stod(reply.at(2)), reply.at(3), reply.at(4)};
}

double python_peers::error_of(std::span<const double> answer, const row& job, const table& data) {
  // The same values in another type or order have the same reference.
  if (!loaded_ || loaded_->values != data.spec().values) load(data, job);
  const index_t axes = job.options.components.value_or(0);
  return std::stod(python_.ask("pca.judge", python_.share(answer), axes, measure_of(job)).at(0));
}

void python_peers::load(const table& data, const row& job) {
  const table_spec& spec = data.spec();
  loaded_.reset();
  std::ignore =
      python_.ask("pca.load", python_.share(data.bytes()), spec.values.rows, spec.values.cols,
                  numpy_name_of(spec.type), spec.order == row_major ? "C" : "F", folder_of(job.where));
  loaded_ = spec;
}

}  // namespace paraxis::bench::pca_family
