#include "report.hpp"

#include <algorithm>
#include <iomanip>
#include <ostream>
#include <paraxis/core/error.hpp>
#include <paraxis/core/simd_level.hpp>
#include <paraxis/version.hpp>

#include "machine.hpp"

namespace paraxis::bench {

std::string fixed(double value, int decimals) {
  return detail::concat(std::fixed, std::setprecision(decimals), value);
}

std::string scientific(double value) {
  return detail::concat(std::scientific, std::setprecision(1), value);
}

void report::add(const std::string& name, const outcome& result) {
  auto home = std::find_if(tables_.begin(), tables_.end(),
                           [&](const table& each) { return each.headings == result.headings; });
  if (home == tables_.end()) home = tables_.insert(home, table{result.headings});
  home->lines.push_back({name, result.cells, result.notes});
  peers_.insert(result.peers.begin(), result.peers.end());
}

void report::add_unmeasured(const std::string& name, const std::string& reason) {
  unmeasured_.lines.push_back({name, {}, reason});
}

void report::print(std::ostream& out) const {
  if (tables_.empty() && unmeasured_.lines.empty()) return;
  out << "\nCPU:  " << cpu_name() << ", " << all_threads() << " threads\n"
      << "GPU:  " << gpu_name().value_or("none") << '\n'
      << "Ours: paraxis " << version << " on " << name_of(best_simd_level()) << "; " << our_blas() << '\n';
  for (const std::string& peer : peers_) out << "Peer: " << peer << '\n';
  for (const table& each : tables_) each.print(out);
  if (!unmeasured_.lines.empty()) unmeasured_.print(out);
}

void report::table::print(std::ostream& out) const {
  std::size_t name_width = 0;
  for (const line& each : lines) name_width = std::max(name_width, each.name.size());
  const auto print_line = [&](const line& each) {
    out << std::left << std::setw(static_cast<int>(name_width)) << each.name << std::right;
    for (std::size_t i = 0; i < headings.size(); ++i) {
      out << ' ' << std::setw(std::max(8, static_cast<int>(headings[i].size()) + 1)) << each.cells.at(i);
    }
    out << (each.notes.empty() ? "" : "  ") << each.notes << '\n';
  };

  out << '\n';
  if (!headings.empty()) print_line({"", headings, ""});
  for (const line& each : lines) print_line(each);
}

}  // namespace paraxis::bench
