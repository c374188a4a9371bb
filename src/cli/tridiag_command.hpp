#pragma once

#include "command.hpp"

namespace cli {

command tridiag_command();

}  // namespace cli
