#include <memory>

#include "comparison.hpp"
#include "families.hpp"
#include "machine.hpp"
#include "pca/measure.hpp"
#include "report.hpp"

namespace paraxis::bench::pca_family {
namespace {

using detail::concat;

constexpr int scaling_threads = 16;       // The scaling target is set for this many,
constexpr double saturating_share = 0.8;  // and is also met at this share of the memory's bandwidth.

std::string target_of(const row& job) {
  if (job.target_ratio) return concat(*job.target_ratio, "x");
  return job.target_gb_per_second ? concat(*job.target_gb_per_second, " GB/s") : "";
}

std::string verdict_of(const row& job, const measurement& result) {
  if (result.device_bytes > static_cast<double>(job.memory_budget)) return yes_or_no(false);
  if (job.target_gb_per_second) return yes_or_no(result.gb_per_second >= *job.target_gb_per_second);
  if (!job.target_ratio || !result.rival) return "";
  if (!result.rival->handicap.empty()) return "void";

  const bool fast = result.rival->seconds / result.seconds >= *job.target_ratio;
  if (result.read_gb_per_second) {
    if (all_threads() < scaling_threads) return "void";
    return yes_or_no(fast || result.gb_per_second >= saturating_share * *result.read_gb_per_second);
  }
  const bool lean = !job.target_memory_share || result.memory_share < *job.target_memory_share;
  const bool accurate = !job.is_approximate() || result.error <= result.rival->error;
  return yes_or_no(fast && lean && accurate && result.share_of_fit <= job.target_share_of_fit.value_or(0));
}

std::string notes_of(const row& job, const measurement& result) {
  std::string notes = result.method;
  if (job.target_memory_share) {
    notes += concat("; extra memory ", fixed(100 * result.memory_share, 2), "% (target ",
                    100 * *job.target_memory_share, "%)");
  }
  if (job.chunk_rows > 0) notes += concat("; ", fixed(result.share_of_fit, 2), "x the time of fit");
  if (job.target_share_of_fit) notes += concat(" (target ", *job.target_share_of_fit, "x)");
  if (job.memory_budget > 0) notes += concat("; ", fixed(result.device_bytes / 1e6, 0), " MB on the GPU");
  if (result.read_gb_per_second) {
    notes += concat("; ", all_threads(), " threads against 1; memory reads ",
                    fixed(*result.read_gb_per_second, 1), " GB/s");
    if (all_threads() < scaling_threads) notes += concat("; the target is for ", scaling_threads);
  }
  return notes;
}

outcome run(const row& job, test_bed& bed) {
  const measurement result = bed.measure(job);
  return outcome_of({.seconds = result.seconds,
                     .error = result.error,
                     .gb_per_second = result.gb_per_second,
                     .peer = result.rival,
                     .target = target_of(job),
                     .verdict = verdict_of(job, result),
                     .notes = notes_of(job, result)});
}

}  // namespace

std::vector<runnable_row> runnable_rows(const peer_process& python) {
  const auto bed = std::make_shared<test_bed>(python);
  std::vector<runnable_row> rows;
  for (const row& job : all_rows()) {
    rows.push_back({"pca/" + job.name, job.where != place::cpu, [job, bed] { return run(job, *bed); }});
  }
  return rows;
}

}  // namespace paraxis::bench::pca_family
