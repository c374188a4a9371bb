#pragma once

#include "command.hpp"

namespace cli {

command lstsq_command();

}  // namespace cli
