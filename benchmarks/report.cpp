#include "report.hpp"

#include <array>
#include <iomanip>
#include <ostream>
#include <paraxis/core/simd_level.hpp>
#include <paraxis/version.hpp>
#include <sstream>

#include "machine.hpp"

namespace paraxis::bench {
namespace {

using detail::concat;

constexpr int name_width = 30;
constexpr int scaling_threads = 16;       // The scaling target is set for this many,
constexpr double saturating_share = 0.8;  // and is also met at this share of the memory's bandwidth.

std::string fixed(double value, int decimals) {
  return concat(std::fixed, std::setprecision(decimals), value);
}

std::string scientific(double value) {
  return concat(std::scientific, std::setprecision(1), value);
}

std::string target_of(const row& job) {
  if (job.target_ratio) return concat(*job.target_ratio, "x");
  return job.target_gb_per_second ? concat(*job.target_gb_per_second, " GB/s") : "";
}

std::string yes_or_no(bool met) {
  return met ? "yes" : "NO";
}

std::string verdict_of(const row& job, const measurement& result) {
  if (job.target_gb_per_second) return yes_or_no(result.gb_per_second >= *job.target_gb_per_second);
  if (!job.target_ratio || !result.rival) return "";
  if (!result.rival->handicap.empty()) return "void";

  const bool fast = result.ratio() >= *job.target_ratio;
  if (result.read_gb_per_second) {
    if (all_threads() < scaling_threads) return "void";
    return yes_or_no(fast || result.gb_per_second >= saturating_share * *result.read_gb_per_second);
  }
  const bool lean = !job.target_memory_share || result.memory_share < *job.target_memory_share;
  const bool accurate = !job.is_approximate() || result.error <= result.rival->error;
  return yes_or_no(fast && lean && accurate);
}

std::string notes_of(const row& job, const measurement& result) {
  std::string notes = result.method;
  if (job.target_memory_share) {
    notes += concat("; extra memory ", fixed(100 * result.memory_share, 2), "% (target ",
                    100 * *job.target_memory_share, "%)");
  }
  if (result.read_gb_per_second) {
    notes += concat("; ", all_threads(), " threads against 1; memory reads ",
                    fixed(*result.read_gb_per_second, 1), " GB/s");
    if (all_threads() < scaling_threads) notes += concat("; the target is for ", scaling_threads);
  }
  if (result.rival && !result.rival->handicap.empty()) notes += "; " + result.rival->handicap;
  return notes;
}

std::string line_of(const std::string& name, const std::array<std::string, 8>& cells,
                    const std::string& notes) {
  std::ostringstream line;
  line << std::left << std::setw(name_width) << name << std::right;
  for (const std::string& cell : cells) line << ' ' << std::setw(8) << cell;
  line << "  " << notes;
  return line.str();
}

}  // namespace

void report::add(const row& job, const measurement& result) {
  const std::optional<peer_run>& peer = result.rival;
  lines_.push_back(line_of(
      job.name,
      {fixed(1e3 * result.seconds, 2), fixed(result.gb_per_second, 1),
       peer ? fixed(1e3 * peer->seconds, 2) : "", peer ? fixed(result.ratio(), 2) + "x" : "", target_of(job),
       verdict_of(job, result), scientific(result.error), peer ? scientific(peer->error) : ""},
      notes_of(job, result)));
  if (peer && !peer->description.empty()) peers_.insert(peer->description);
}

void report::add_unmeasured(const row& job, const std::string& reason) {
  lines_.push_back(concat(std::left, std::setw(name_width), job.name, "  ", reason));
}

void report::print(std::ostream& out) const {
  if (lines_.empty()) return;
  out << "\nCPU:  " << cpu_name() << ", " << all_threads() << " threads\n"
      << "GPU:  " << gpu_name().value_or("none") << '\n'
      << "Ours: paraxis " << version << " on " << name_of(best_simd_level()) << "; " << our_blas() << '\n';
  for (const std::string& peer : peers_) out << "Peer: " << peer << '\n';

  out << '\n'
      << line_of("", {"ours ms", "GB/s", "peer ms", "ratio", "target", "met", "our err", "peer err"},
                 "method");
  for (const std::string& line : lines_) out << '\n' << line;
  out << '\n';
}

}  // namespace paraxis::bench
