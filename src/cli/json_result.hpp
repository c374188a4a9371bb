#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "backend.hpp"
#include "console.hpp"
#include "table_flags.hpp"

namespace cli {

using json = nlohmann::ordered_json;

/// A command's keys and those that every command has, as one line. NaN and infinity become null.
inline std::string json_result(json keys, backend_kind backend, dtype type, double fit_seconds) {
  keys["backend"] = name_of(backend);
  keys["dtype"] = name_of(type);
  keys["warnings"] = warnings_so_far();
  keys["fit_seconds"] = fit_seconds;
  return keys.dump(-1, ' ', false, json::error_handler_t::replace) + '\n';
}

}  // namespace cli
