#include "watched_input.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <optional>
#include <tuple>

#include "console.hpp"
#include "interrupts.hpp"
#include "words.hpp"

namespace cli {
namespace {

using file_stamp = std::tuple<off_t, time_t, long>;

std::optional<paraxis::io::table> watched;
std::optional<file_stamp> standard_input;

/// Nothing for a pipe or a terminal.
std::optional<file_stamp> stamp_of_standard_input() {
  struct stat now {};
  if (fstat(STDIN_FILENO, &now) != 0 || !S_ISREG(now.st_mode)) return std::nullopt;
  return file_stamp{now.st_size, now.st_mtim.tv_sec, now.st_mtim.tv_nsec};
}

}  // namespace

void watch_standard_input() {
  standard_input = stamp_of_standard_input();
}

void watch_input(const paraxis::io::table& table, const std::string& file) {
  require_unchanged_input();
  standard_input.reset();
  watched = table.is_mapped() ? std::optional(table) : std::nullopt;
  if (watched)
    explain_bus_error(error_line(sentence("the file ", quote(file), " changed while it was being read")));
}

void require_unchanged_input() {
  if (watched) watched->require_unchanged();
  if (standard_input && standard_input != stamp_of_standard_input())
    refuse("the file on standard input changed while it was being read");
}

}  // namespace cli
