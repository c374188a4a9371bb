#pragma once

#include "command.hpp"

namespace cli {

command eigh_command();

}  // namespace cli
