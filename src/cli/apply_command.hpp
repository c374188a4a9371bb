#pragma once

#include "command.hpp"

namespace cli {

command apply_command();

}  // namespace cli
