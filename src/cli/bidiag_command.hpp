#pragma once

#include "command.hpp"

namespace cli {

command bidiag_command();

}  // namespace cli
