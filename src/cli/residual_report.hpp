#pragma once

#include <algorithm>
#include <iomanip>
#include <string>
#include <vector>

#include "json_result.hpp"
#include "words.hpp"

namespace cli {

/// How well a method that finds only the leading values has found them. After any other it says nothing.
struct residual_report {
  std::vector<double> residuals;
  bool is_randomized = false;

  template <class Facade>
  static residual_report of(const Facade& fitted) {
    return {{fitted.residuals().begin(), fitted.residuals().end()}, name_of(fitted.method()) == "randomized"};
  }

  /// For a title that cannot give the rank.
  [[nodiscard]] std::string scope() const {
    return is_randomized ? "randomized, so approximate" : sentence("the leading ", residuals.size());
  }

  [[nodiscard]] std::string line() const {
    if (residuals.empty()) return "";
    return sentence(is_randomized ? "Estimated relative error, at worst: " : "Largest relative residual: ",
                    std::setprecision(2), std::ranges::max(residuals), '\n');
  }

  void add_to(json& keys) const {
    if (residuals.empty()) return;
    keys["residuals"] = residuals;
    if (is_randomized) keys["estimated_error"] = std::ranges::max(residuals);
  }
};

}  // namespace cli
