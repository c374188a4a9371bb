#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "job.hpp"

namespace cli::job {

/// Every rank's value, in order, for any type that JSON can hold.
template <class Value>
std::vector<Value> gather_values(const Value& own) {
  if (size() == 1) return {own};
  std::string packed;
  nlohmann::json::to_cbor(nlohmann::json(own), packed);
  std::vector<Value> values;
  for (const std::string& bytes : gather(packed))
    values.push_back(nlohmann::json::from_cbor(bytes).get<Value>());
  return values;
}

}  // namespace cli::job
