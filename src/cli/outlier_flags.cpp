#include "outlier_flags.hpp"

#include <algorithm>

namespace cli {

using paraxis::outlier_rule;

void outlier_settings::check(const std::string& rule_flag, const table_settings& table) const {
  const bool is_test = rule == outlier_rule::grubbs || rule == outlier_rule::dixon;
  if (factor && rule != outlier_rule::iqr && rule != outlier_rule::sigma)
    refuse("--factor is for ", rule_flag, " iqr or sigma");
  if (alpha && !is_test && rule != outlier_rule::mahalanobis)
    refuse("--alpha is for ", rule_flag, " mahalanobis, grubbs or dixon");
  if (alpha && !(*alpha > 0 && *alpha < 1)) refuse("--alpha is a chance above 0 and below 1, such as 0.05");
  if (!ranges.empty() && rule != outlier_rule::range) refuse("--range is for ", rule_flag, " range");
  if (ranges.empty() && rule == outlier_rule::range)
    refuse(rule_flag, " range needs at least one --range COLUMN=LOW:HIGH");
  if (is_test && table.weights) refuse("Grubbs' and Dixon's tests take no --weights");
}

paraxis::outlier_options outlier_settings::options_for(const selection& part, double ddof) const {
  paraxis::outlier_options options{rule.value_or(outlier_rule::iqr), factor, alpha};
  options.ddof = ddof;
  const std::vector<index_t>& columns = part.variable_columns();
  for (const auto& [name, range] : ranges) {
    const auto variable = std::ranges::find(columns, part.find_numeric("--range", name));
    if (variable == columns.end())
      refuse("--range: column ", quote(name), " is not among the variables in use");
    options.ranges.push_back({variable - columns.begin(), range});
  }
  return options;
}

std::vector<flag> outlier_flags(const std::string& rule_flag, const std::string& help,
                                outlier_settings& settings) {
  return {choice_flag<outlier_rule>(rule_flag, help, settings.rule,
                                    {outlier_rule::iqr, outlier_rule::sigma, outlier_rule::range,
                                     outlier_rule::mahalanobis, outlier_rule::grubbs, outlier_rule::dixon}),
          number_flag<double>("--factor", "K", "Interquartile ranges (default 1.5) or deviations (default 3)",
                              settings.factor),
          number_flag<double>("--alpha", "A",
                              "The chance of a false alarm (default 0.001 for mahalanobis, else 0.05)",
                              settings.alpha),
          range_flag("--range", "A variable's ordinary values", settings.ranges)};
}

}  // namespace cli
