#pragma once

#include <paraxis/io/read.hpp>
#include <string>
#include <vector>

#include "dataset.hpp"

namespace cli {

/// The centroids of `--init FILE`.
struct centroid_file {
  any_matrix values;                ///< Finite, with the variables and the precision of the data.
  std::vector<std::string> places;  ///< Where a person finds each centroid.
};

centroid_file read_centroids(const std::string& path, const paraxis::io::read_options& reading,
                             const dataset& data);

}  // namespace cli
