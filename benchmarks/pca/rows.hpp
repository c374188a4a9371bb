#pragma once

#include <optional>
#include <paraxis/pca/options.hpp>
#include <string>
#include <vector>

#include "pca/table.hpp"
#include "place.hpp"
#include "timing.hpp"

namespace paraxis::bench::pca_family {

enum class rival { none, scikit_learn, incremental, torch_gram, torch_lowrank, our_one_thread };

/// One line of the report: a job, what it is timed against, and its targets.
struct row {
  std::string name;
  table_spec data;
  place where = place::cpu;
  pca_options options{};
  bool times_transform = false;  ///< In place of the fit.
  index_t chunk_rows = 0;        ///< If set, `partial_fit` takes so many at a time.
  index_t memory_budget = 0;
  schedule plan{};
  bool is_default = true;

  rival against = rival::none;
  std::optional<double> target_ratio{};
  std::optional<double> target_memory_share{};  ///< Extra peak memory, over the table's size.
  std::optional<double> target_gb_per_second{};
  std::optional<double> target_share_of_fit{};  ///< The chunks' time, over that of one `fit`.

  [[nodiscard]] bool is_approximate() const { return options.method == pca_method::randomized; }
};

/// Rows that share a table are adjacent, so that each table is made once.
std::vector<row> all_rows(bool is_quick);

}  // namespace paraxis::bench::pca_family
