#pragma once

#include <map>
#include <string>

#include "matrix_file.hpp"
#include "matrix_fit.hpp"

// The flags of `svd` that write its pseudo-inverse, its approximation and its null spaces.
namespace cli {

/// The OUT file of each product that was asked for.
using product_paths = std::map<svd_product, std::string>;

flag_group product_flags(product_paths& paths);

/// One of those flags that was given, or nothing.
std::string product_flag_in_use(const product_paths& paths);

class product_files {
 public:
  /// Refuses, before any work is done, a product that these options cannot give.
  product_files(const product_paths& paths, const paraxis::svd_options& options);

  void require_format_for(const any_matrix& input) const;
  /// Makes one product at a time, since each can be as large as the matrix.
  void write(const svd_result& result, const selection& part);
  void commit();

 private:
  std::map<svd_product, matrix_file> files_;
};

}  // namespace cli
