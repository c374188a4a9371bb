#include "results_file.hpp"

#include <unistd.h>

#include <cmath>
#include <ctime>
#include <iostream>
#include <limits>
#include <nlohmann/json.hpp>

#include "limits/limits.hpp"
#include "machine.hpp"
#include "words.hpp"

namespace paraxis::bench {
namespace {

using json = nlohmann::ordered_json;

template <class T>
json or_null(const std::optional<T>& value) {
  return value ? json(*value) : json();
}

std::string line_of(const json& record) {
  return record.dump(-1, ' ', false, json::error_handler_t::replace);
}

std::string utc_now(const char* format) {
  const std::time_t now = std::time(nullptr);
  return concat(std::put_time(std::gmtime(&now), format));
}

const char* place_name(place where) {
  if (where == place::gpu_from_host) return "gpu_from_host";
  return where == place::gpu_slow_fp64 ? "gpu_slow_fp64" : folder_of(where);
}

json measured_limits() {
  json limits{{"serial", cpu_limits(1)}, {"cpu", cpu_limits(all_threads())}};
#ifdef PARAXIS_BENCH_CUDA
  try {
    if (gpu_name()) {
      const rates found = gpu_limits();
      limits["gpu"] = found;
    }
  } catch (const std::exception& failure) {
    std::cerr << "The GPU's limits could not be measured: " << failure.what() << '\n';
  }
#endif
  return limits;
}

json record_of(const peer_run& peer) {
  // JSON has no infinity, and null would pass for an answer that was not judged.
  const bool is_finite = std::isfinite(peer.error.value_or(0));
  return {{"name", peer.name},
          {"seconds", peer.seconds},
          {"error", is_finite ? or_null(peer.error) : json(std::numeric_limits<double>::max())},
          {"description", peer.description},
          {"handicap", peer.handicap},
          {"is_ours", peer.is_ours}};
}

}  // namespace

results_file::results_file(const std::filesystem::path& folder, bool is_quick,
                           const std::vector<std::string>& planned)
    : path_(folder / concat(utc_now("%Y%m%d-%H%M%S-"), getpid(), is_quick ? "-quick" : "", ".jsonl")) {
  std::filesystem::create_directories(folder);
  file_.open(path_);
  const json limits = measured_limits();
  write(line_of({{"started", utc_now("%Y-%m-%d %H:%M")},
                 {"is_quick", is_quick},
                 {"cpu", cpu_name()},
                 {"threads", all_threads()},
                 {"gpu", or_null(gpu_name())},
                 {"software", our_software()},
                 {"limits", limits},
                 {"planned", planned}}));
}

void results_file::add(const runnable_row& row, const outcome& result, double wall_seconds) {
  json peers = json::array();
  for (const peer_run& peer : result.peers) peers.push_back(record_of(peer));
  json conditions = json::array();
  for (const condition& each : result.conditions)
    conditions.push_back({{"text", each.text}, {"is_met", or_null(each.is_met)}});
  const least_work& work = result.work;
  write(line_of({{"name", row.name},
                 {"place", place_name(row.where)},
                 {"threads", result.threads.value_or(row.where == place::serial ? 1 : all_threads())},
                 {"seconds", result.seconds},
                 {"steps", result.steps},
                 {"error", result.error},
                 {"peak_bytes", or_null(result.peak_bytes)},
                 {"work",
                  {{"bytes", work.bytes},
                   {"input_bytes", work.input_bytes},
                   {"flops", work.flops},
                   {"bits", work.bits}}},
                 {"target_ratio", or_null(result.target_ratio)},
                 {"inertia_ratio", or_null(result.inertia_ratio)},
                 {"conditions", conditions},
                 {"peers", peers},
                 {"absent", result.absent},
                 {"notes", result.notes},
                 {"wall_seconds", wall_seconds}}));
}

void results_file::add_skipped(const runnable_row& row, const std::string& reason) {
  write(line_of({{"name", row.name}, {"skipped", reason}}));
}

void results_file::add_failed(const runnable_row& row, const std::string& reason) {
  write(line_of({{"name", row.name}, {"failed", reason}}));
}

void results_file::write(const std::string& line) {
  if (!(file_ << line << '\n').flush()) throw std::runtime_error("cannot write " + path_.string());
}

}  // namespace paraxis::bench
