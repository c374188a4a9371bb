#pragma once

#include "command.hpp"

namespace cli {

command kmeans_command();

}  // namespace cli
