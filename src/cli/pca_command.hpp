#pragma once

#include "command.hpp"

namespace cli {

command pca_command();

}  // namespace cli
