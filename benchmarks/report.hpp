#pragma once

#include <iosfwd>
#include <set>
#include <string>
#include <vector>

#include "outcome.hpp"

namespace paraxis::bench {

std::string fixed(double value, int decimals);
std::string scientific(double value);

/// The tables that end a run.
class report {
 public:
  void add(const std::string& name, const outcome& result);
  void add_unmeasured(const std::string& name, const std::string& reason);
  void print(std::ostream& out) const;

 private:
  struct line {
    std::string name;
    std::vector<std::string> cells;
    std::string notes;
  };

  struct table {
    std::vector<std::string> headings;
    std::vector<line> lines{};

    void print(std::ostream& out) const;
  };

  std::vector<table> tables_;
  table unmeasured_;
  std::set<std::string> peers_;
};

}  // namespace paraxis::bench
