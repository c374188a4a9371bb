#pragma once

#include "command.hpp"

namespace cli {

command cmace_command();

}  // namespace cli
