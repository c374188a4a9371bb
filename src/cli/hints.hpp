#pragma once

#include <exception>
#include <paraxis/io/table.hpp>
#include <string>
#include <vector>

// The readers' messages, with the program's flags in place of the library's options.
namespace cli {

/// Where names such as 0, 1, 2 would make a bare row number ambiguous, advice then says that it is one.
void learn_row_names(const paraxis::io::table& table);

std::string with_flags(const paraxis::io::message& message);
std::vector<std::string> with_flags(const std::vector<paraxis::io::message>& messages);

/// Use this instead of `what()` wherever the exception may be a reader's.
std::string with_flags(const std::exception& error);

/// Runs `work`, and rewords a reader's refusal at once, since only an exception's text reaches other ranks.
template <class Work>
auto naming_flags(const Work& work) {
  try {
    return work();
  } catch (const paraxis::io::read_error& error) {
    throw paraxis::invalid_input(with_flags(error));
  }
}

}  // namespace cli
