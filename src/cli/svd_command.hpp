#pragma once

#include "command.hpp"

namespace cli {

command svd_command();

}  // namespace cli
