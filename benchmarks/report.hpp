#pragma once

#include <iosfwd>
#include <set>
#include <string>
#include <vector>

#include "measure.hpp"
#include "rows.hpp"

namespace paraxis::bench {

/// The table that ends a run.
class report {
 public:
  void add(const row& job, const measurement& result);
  void add_unmeasured(const row& job, const std::string& reason);
  void print(std::ostream& out) const;

 private:
  std::vector<std::string> lines_;
  std::set<std::string> peers_;
};

}  // namespace paraxis::bench
