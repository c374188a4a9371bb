#pragma once

#include <optional>
#include <paraxis/core/optional_count.hpp>
#include <string>
#include <vector>

#include "place.hpp"
#include "timing.hpp"

// k-means as a vector index uses it: many clusters, many codebooks, and a query's nearest centroids.
namespace paraxis::bench::vectors_family {

/// A table of floats that peers/vectors/tables.py makes.
struct source {
  std::string kind;  ///< "embeddings", "patches" or "gpt2".
  index_t rows = 0;
  index_t cols = 0;
  place where = place::cpu;

  bool operator==(const source&) const = default;
};

/// One line of the report. With nothing set, it times a default fit.
struct row {
  const char* task = "fit";  ///< A part of its name.
  source data{};
  index_t clusters = 0;
  optional_count passes{};
  index_t steps = 0;          ///< If not 0, so many exact steps from given centroids.
  bool is_half = false;       ///< Both sides get the table rounded to f16.
  index_t row_blocks = 1;     ///< The table is cut into so many, with a fit for each.
  index_t column_blocks = 1;  ///< The same. At most one of the two exceeds 1.
  index_t queries = 0;        ///< If not 0, it times `nearest` for so many rows a call.
  const char* peer = "";      ///< Its name in peers/vectors/server.py.
  std::optional<double> target_ratio{};
  schedule plan{};

  [[nodiscard]] index_t fits() const { return row_blocks * column_blocks; }
  [[nodiscard]] std::string name() const;
};

/// Rows that share a table are adjacent, so that each table is made once.
std::vector<row> all_rows(bool is_quick);

}  // namespace paraxis::bench::vectors_family
