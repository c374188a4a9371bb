#pragma once

#include <optional>
#include <paraxis/pca.hpp>
#include <string>

#include "backend.hpp"
#include "column_weights.hpp"
#include "command.hpp"
#include "leading_flags.hpp"
#include "outlier_flags.hpp"
#include "pictures.hpp"
#include "table_flags.hpp"

namespace cli {

struct pca_settings {
  paraxis::pca_options options;
  column_weight_settings column_weights;
  std::optional<std::string> metric;
  leading_settings leading;
  table_settings table;
  backend_settings backend;
  std::optional<std::string> scores;
  std::optional<std::string> loadings;
  std::optional<std::string> correlations;
  std::optional<std::string> save;
  outlier_settings outliers;
  picture_settings pictures;
  double limit_alpha = 0.05;
  bool interpret = false;
  bool json = false;

  [[nodiscard]] bool prints_interpretation() const {
    return interpret || !table.supplementary.empty() || !table.supplementary_rows.empty() ||
           !table.categories.empty();
  }
};

flag_group pca_flags(pca_settings& settings);
flag_group interpretation_flags(pca_settings& settings);
void check_pca_flags(const pca_settings& settings);

}  // namespace cli
