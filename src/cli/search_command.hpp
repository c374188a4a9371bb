#pragma once

#include "command.hpp"

namespace cli {

command search_command();

}  // namespace cli
