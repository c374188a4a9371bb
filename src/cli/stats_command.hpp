#pragma once

#include "command.hpp"

namespace cli {

command stats_command();

}  // namespace cli
