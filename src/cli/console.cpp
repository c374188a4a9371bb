#include "console.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <iostream>
#include <set>
#include <system_error>
#include <tuple>
#include <utility>

#include "job.hpp"
#include "watched_input.hpp"
#include "words.hpp"

namespace cli {
namespace {

constexpr std::string_view wipe_line = "\r\x1B[K";

std::string line_of(std::string_view label, std::string_view message) {
  return sentence("paraxis: ", label, ": ", printable(message), '\n');
}

std::vector<std::string> remarks;
std::vector<std::string> earlier_remarks;
std::vector<std::string> printed_warnings;
std::set<std::string> printed_findings;  // Sorted, since a table in pieces shows them in another order.

void print_line(const std::string& line) {
  wipe_progress();
  if (job::is_first()) std::cerr << line;
}

void print_remark(std::string_view label, std::string_view message, std::string remark) {
  if (std::ranges::count(earlier_remarks, remark) == 0) print_line(line_of(label, message));
  remarks.push_back(std::move(remark));
}

std::atomic<bool> is_progress_shown = false;

bool shows_progress() {
  static const bool shows = job::is_first() && isatty(STDERR_FILENO) != 0;
  return shows;
}

}  // namespace

const std::vector<std::string>& remarks_so_far() {
  return remarks;
}

std::vector<std::string> warnings_so_far() {
  std::vector<std::string> all = printed_warnings;
  all.insert(all.end(), printed_findings.begin(), printed_findings.end());
  return all;
}

std::string printable(std::string_view text) {
  std::string shown(text);
  const auto is_control = [](unsigned char byte) { return byte < ' ' || byte == 0x7F; };
  std::replace_if(shown.begin(), shown.end(), is_control, ' ');
  return shown;
}

void print_result(std::string_view text) {
  require_unchanged_input();
  if (job::is_first() && !(std::cout << text << std::flush)) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void print_note(std::string_view message) {
  print_remark("note", message, std::string(message));
}

void print_finding(std::string_view message) {
  printed_findings.emplace(message);
  print_note(message);
}

void print_warning(std::string_view message) {
  printed_warnings.emplace_back(message);
  print_remark("warning", message, sentence("warning: ", message));
}

std::string error_line(std::string_view message) {
  return line_of("error", message);
}

void print_error(std::string_view message) {
  print_line(error_line(message));
}

void run_again(const std::function<void()>& work) {
  earlier_remarks = std::exchange(remarks, {});
  printed_warnings.clear();
  printed_findings.clear();
  work();
  for (const std::string& remark : earlier_remarks) {
    if (std::ranges::count(remarks, remark) == 0)
      print_line(line_of("note", "on a second reading, this does not hold: " + remark));
  }
}

progress_line::~progress_line() {
  wipe_progress();
}

paraxis::progress_callback progress_line::callback() {
  if (!shows_progress()) return {};
  return [this](const paraxis::progress& state) {
    show(state);
    return true;
  };
}

void progress_line::show(const paraxis::progress& state) {
  const auto now = std::chrono::steady_clock::now();
  if (!shows_progress() || now - last_update_ <= std::chrono::milliseconds(100)) return;
  is_progress_shown = true;
  std::cerr << sentence(wipe_line, state.stage, ' ',
                        amount_ ? amount_() : sentence(static_cast<int>(100 * state.fraction), '%'));
  last_update_ = now;
}

void wipe_progress() {
  if (is_progress_shown.exchange(false))
    std::ignore = write(STDERR_FILENO, wipe_line.data(), wipe_line.size());
}

}  // namespace cli
