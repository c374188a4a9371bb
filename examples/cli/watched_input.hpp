#pragma once

#include <paraxis/io/table.hpp>
#include <string>

// An array is used where it lies in its file, so a change to that file during the run must end the run.
namespace cli {

/// Checks the table before, and forgets it. `file` is the name for a message.
void watch_input(const paraxis::io::table& table, const std::string& file);

/// Before a result or another error is reported, since a change spoils the one and explains the other.
void require_unchanged_input();

}  // namespace cli
