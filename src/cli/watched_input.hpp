#pragma once

#include <paraxis/io/table.hpp>
#include <string>

// Inputs whose changes the readers cannot see: an array that is used where it lies in its file, and a file
// that was redirected to standard input.
namespace cli {

void watch_standard_input();

/// Checks the input before, and forgets it. `file` is the name for a message.
void watch_input(const paraxis::io::table& table, const std::string& file);

/// Before a result or another error is reported, since a change spoils the one and explains the other.
void require_unchanged_input();

}  // namespace cli
