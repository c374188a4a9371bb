#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include "paraxis/core/error.hpp"
#include "paraxis/core/index.hpp"

namespace paraxis {

/// Picks a row or a variable: by its position, counting from 0, or by its name.
using index_or_name = std::variant<index_t, std::string>;

/// Where a list is empty, its rows or variables go by their numbers from 1.
struct table_names {
  std::vector<std::string> rows{};
  std::vector<std::string> variables{};
};

namespace detail {

inline std::string name_at(const std::vector<std::string>& names, index_t index) {
  return names.empty() ? std::to_string(index + 1) : names[index];
}

inline void require_names(const std::vector<std::string>& names, index_t count, std::string_view noun) {
  require(names.empty() || std::ssize(names) == count, "there are ", names.size(), " names for ", count, ' ',
          noun, count == 1 ? "" : "s");
}

inline void require_names(const table_names& names, index_t rows, index_t variables) {
  require_names(names.rows, rows, "row");
  require_names(names.variables, variables, "variable");
}

/// The positions that `picks` stand for, among `count` things. A name picks all that bear it.
template <class NameOf>
std::vector<index_t> find_picks(const std::vector<index_or_name>& picks, index_t count, std::string_view noun,
                                NameOf name_of) {
  std::vector<index_t> found;
  std::unordered_map<std::string_view, bool> is_known;
  for (const index_or_name& pick : picks) {
    if (const auto* index = std::get_if<index_t>(&pick)) {
      require(*index >= 0 && *index < count, "there is no ", noun, ' ', *index, " (counting from 0) among ",
              count);
      found.push_back(*index);
    } else {
      is_known.emplace(std::get<std::string>(pick), false);
    }
  }
  for (index_t i = 0; !is_known.empty() && i < count; ++i) {
    const auto wanted = is_known.find(name_of(i));
    if (wanted == is_known.end()) continue;
    wanted->second = true;
    found.push_back(i);
  }
  for (const auto& name : is_known) require(name.second, "no ", noun, " is named \"", name.first, '"');
  return found;
}

}  // namespace detail
}  // namespace paraxis
