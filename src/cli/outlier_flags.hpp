#pragma once

#include <optional>
#include <paraxis/stats.hpp>
#include <string>
#include <vector>

#include "selection.hpp"

namespace cli {

struct outlier_settings {
  std::optional<paraxis::outlier_rule> rule;
  std::optional<double> factor;
  std::optional<double> alpha;
  std::vector<named_range> ranges;

  /// Refuses a flag that the rule has no use for. `rule_flag` is the one that names it.
  void check(const std::string& rule_flag, const table_settings& table) const;

  [[nodiscard]] paraxis::outlier_options options_for(const selection& part, double ddof) const;
};

std::vector<flag> outlier_flags(const std::string& rule_flag, const std::string& help,
                                outlier_settings& settings);

}  // namespace cli
