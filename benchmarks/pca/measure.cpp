#include "pca/measure.hpp"

#include <algorithm>
#include <stdexcept>

#include "machine.hpp"
#include "pca/ours.hpp"

namespace paraxis::bench::pca_family {
namespace {

double tolerance_of(const row& job) {
  if (job.is_approximate()) return 0.05;
  return job.data.type == scalar::f32 ? 1e-4 : 1e-10;
}

double gigabytes_of(const table& data) {
  return static_cast<double>(data.spec().bytes()) / 1e9;
}

}  // namespace

measurement test_bed::measure(const row& job) {
  const table& data = table_ && table_->spec() == job.data ? *table_ : table_.emplace(job.data);
  measurement result = measure_ours(job, data, all_threads());
  if (job.against == rival::our_one_thread) {
    const measurement alone = measure_ours(job, data, 1);
    result.rival = {.seconds = alone.seconds, .error = alone.error};
    result.read_gb_per_second = gigabytes_of(data) / read_seconds(data.bytes());
  } else if (job.against != rival::none) {
    result.rival = peers_.time(job, data, all_threads());
  }
  return result;
}

measurement test_bed::measure_ours(const row& job, const table& data, int threads) {
  const our_run run = run_ours(job, data, threads);
  const double error = std::max(peers_.error_of(run.answer, job, data), run.scores_error);
  if (!(error <= tolerance_of(job))) {
    throw std::runtime_error(
        detail::concat("wrong answer: an error of ", error, ", above ", tolerance_of(job)));
  }
  return {.seconds = run.seconds,
          .error = error,
          .gb_per_second = gigabytes_of(data) / run.seconds,
          .memory_share = run.extra_bytes / 1e9 / gigabytes_of(data),
          .share_of_fit = run.fit_seconds > 0 ? run.seconds / run.fit_seconds : 0,
          .device_bytes = run.device_bytes,
          .method = run.method};
}

}  // namespace paraxis::bench::pca_family
