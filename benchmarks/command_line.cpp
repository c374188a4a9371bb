#include "command_line.hpp"

#include <regex.h>

#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>

namespace paraxis::bench {

command_line::command_line(std::span<char*> arguments) {
  const std::map<std::string, bool*> switches{{"--all", &wants_all}, {"--quick", &is_quick}};
  const std::map<std::string, std::string*> values{
      {"--filter", &filter}, {"--out", &out}, {"--python", &python}, {"--peers", &peers}};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string argument = arguments[i];
    const std::string flag = argument.substr(0, argument.find('='));
    if (switches.contains(argument)) {
      *switches.at(argument) = true;
    } else if (!values.contains(flag)) {
      throw std::invalid_argument("unknown argument " + argument);
    } else if (flag != argument) {
      *values.at(flag) = argument.substr(flag.size() + 1);
    } else if (++i < arguments.size()) {
      *values.at(flag) = arguments[i];
    } else {
      throw std::invalid_argument(flag + " needs a value");
    }
  }
}

std::vector<runnable_row> command_line::choose(std::vector<runnable_row> rows) const {
  regex_t pattern{};
  if (regcomp(&pattern, filter.c_str(), REG_EXTENDED | REG_NOSUB) != 0)
    throw std::invalid_argument(filter + " is not a regular expression");
  const std::unique_ptr<regex_t, void (*)(regex_t*)> owner(&pattern, regfree);
  std::erase_if(
      rows, [&](const runnable_row& row) { return regexec(&pattern, row.name.c_str(), 0, nullptr, 0) != 0; });
  if (rows.empty()) throw std::invalid_argument("no row matches " + filter);
  if (!wants_all &&
      std::any_of(rows.begin(), rows.end(), [](const runnable_row& row) { return row.is_default; })) {
    std::erase_if(rows, [](const runnable_row& row) { return !row.is_default; });
  }
  return rows;
}

}  // namespace paraxis::bench
