#pragma once

#include <chrono>
#include <functional>
#include <paraxis/backend/serial.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cli {

enum exit_status { done = 0, failure = 1, bad_input = 2 };

/// With spaces for control characters, so that a name can neither break a line nor drive the terminal.
std::string printable(std::string_view text);

// Of several ranks, only the first prints.

/// To standard output. Throws if it cannot be written.
void print_result(std::string_view text);

// A line each, to standard error.
void print_note(std::string_view message);
/// A note on the input: of what was assumed, left out, skipped, filled in or rounded.
void print_finding(std::string_view message);
void print_warning(std::string_view message);
void print_error(std::string_view message);
/// What `print_error` would print.
std::string error_line(std::string_view message);

/// For work that has made remarks already. They are not printed twice, and any that do not recur are taken
/// back.
void run_again(const std::function<void()>& work);

/// The notes and warnings that have been printed.
const std::vector<std::string>& remarks_so_far();

/// The warnings that have been printed, and then the findings.
std::vector<std::string> warnings_so_far();

/// Shows a long call's progress on one line of the terminal, and wipes it at the end of its scope.
class progress_line {
 public:
  progress_line() = default;
  /// Where there is no total to measure by, `amount` says how much is done.
  explicit progress_line(std::function<std::string()> amount) : amount_(std::move(amount)) {}
  ~progress_line();
  progress_line(const progress_line&) = delete;
  progress_line& operator=(const progress_line&) = delete;

  /// Empty unless standard error is a terminal.
  paraxis::progress_callback callback();
  void show(const paraxis::progress& state);

 private:
  std::chrono::steady_clock::time_point last_update_ = std::chrono::steady_clock::now();
  std::function<std::string()> amount_;
};

/// A signal handler may call it.
void wipe_progress();

}  // namespace cli
