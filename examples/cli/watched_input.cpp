#include "mapped_input.hpp"

#include <optional>

#include "console.hpp"
#include "interrupts.hpp"
#include "words.hpp"

namespace cli {
namespace {

std::optional<paraxis::io::table> watched;

}  // namespace

void watch_input(const paraxis::io::table& table, const std::string& file) {
  require_unchanged_input();
  watched = table.is_mapped() ? std::optional(table) : std::nullopt;
  if (watched)
    explain_bus_error(error_line(sentence("the file ", quote(file), " changed while it was being read")));
}

void require_unchanged_input() {
  if (watched) watched->require_unchanged();
}

}  // namespace cli
