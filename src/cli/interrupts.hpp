#pragma once

#include <string>

// What a run leaves behind when a signal, such as Ctrl-C's, ends it: no draft, and no progress line.
namespace cli {

void watch_signals();

/// The path must stay as it is until it is forgotten.
void remove_if_interrupted(const char* path);
void forget_removal(const char* path);

/// From now on SIGBUS, which comes of a mapped file that is cut short, ends the run as bad input with this
/// line.
void explain_bus_error(const std::string& line);

}  // namespace cli
