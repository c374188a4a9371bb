#pragma once

#include "command.hpp"

namespace cli {

command outliers_command();

}  // namespace cli
