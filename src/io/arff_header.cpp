#include "arff_header.hpp"

#include <array>
#include <unordered_set>
#include <utility>

#include "arff_line.hpp"
#include "cell.hpp"
#include "size_limits.hpp"

namespace paraxis::detail {
namespace {

constexpr std::array numeric_types{"numeric", "real", "integer"};
constexpr std::array text_types{"string", "date"};
/// KEEL's files also say which attributes to learn from.
constexpr std::array role_keywords{"@inputs", "@input", "@outputs", "@output"};

bool declares(std::string_view line, std::string_view keyword) {
  const std::string_view start = line.substr(0, keyword.size() + 1);  // A row of a table can be very long.
  return same_word(start.substr(0, start.find_first_of(" \t'\"")), keyword);
}

template <class... Parts>
[[noreturn]] void refuse_attribute(const arff_line& line, const arff_attribute& attribute,
                                   const Parts&... parts) {
  refuse("line ", line.number(), ", attribute ", excerpt(attribute.name), ": ", parts...);
}

void read_nominal_values(arff_line& line, arff_attribute& attribute) {
  const bool has_commas =
      line.has_comma_in_list();  // Otherwise spaces part the values, if there are several.
  if (!has_commas && !line.phrase().empty()) attribute.values.emplace(line.phrase());
  for (bool is_first = true; !line.take('}');) {
    if (line.take(',')) continue;
    if (!line.at_word()) {
      refuse_attribute(line, attribute, "its values do not end with } on this line; any that holds % or { ",
                       "needs quotes");
    }
    const std::string_view value =
        has_commas && !line.phrase().empty() ? line.take_phrase() : line.take_word().text;
    if (std::exchange(is_first, false)) attribute.first_value = value;
    attribute.values.emplace(value);
  }
}

/// Dates stay text, so their format is not needed. In `release date numeric`, "date" is part of the name.
void skip_date_format(arff_line& line, const arff_attribute& attribute) {
  while (line.at_word()) {
    const std::string_view word = line.take_word().text;
    if (is_one_of(word, numeric_types) || is_one_of(word, text_types)) {
      refuse_attribute(line, attribute, "it has two types; a name that holds spaces needs quotes");
    }
  }
}

/// Older files follow a numeric type with a range, such as [1,10], which Weka ignores too.
void skip_range(arff_line& line) {
  while (line.at_word() || line.take(',')) line.take_word();
}

void read_named_type(arff_line& line, arff_attribute& attribute) {
  const std::string word(line.take_word().text);
  const std::string type = word.substr(0, word.find('['));
  if (is_one_of(type, numeric_types)) {
    if (type != word || line.at('[') || line.at('(')) skip_range(line);
  } else if (is_one_of(word, text_types)) {
    attribute.type = arff_type::text;
    if (same_word(word, "date")) skip_date_format(line, attribute);
  } else if (same_word(word, "relational")) {
    refuse_attribute(line, attribute, "relational attributes are not supported; flatten the table first");
  } else {
    refuse_attribute(line, attribute, "the type is numeric, real, integer, string, date or {values}, not ",
                     excerpt(word), "; a name that holds spaces needs quotes");
  }
}

arff_attribute read_attribute(arff_line& line) {
  if (!line.at_word()) refuse(line.describe(), " lacks the attribute's name");
  arff_attribute attribute{.name = std::string(line.take_word().text)};
  if (line.take('{')) {
    attribute.type = arff_type::nominal;
    read_nominal_values(line, attribute);
  } else {
    read_named_type(line, attribute);
  }
  if (line.ended()) return attribute;
  refuse_attribute(line, attribute,
                   line.at('{') ? "attribute weights are not supported" : "there is more after its type",
                   "; remove what follows the type, or put quotes around a name that holds spaces");
}

}  // namespace

bool is_arff(line_cursor start) {
  // Under a stray title, the declarations would pass for more of it, and nominal digits for numbers.
  constexpr int most_stray_lines = 50;
  bool after_relation = false;
  for (int seen = 0; seen <= most_stray_lines && !start.rest.empty();) {
    const std::string_view line = trim(start.take());
    if (line.empty() || line.starts_with('%')) continue;
    if (declares(line, "@attribute") && (seen == 0 || after_relation)) return true;
    after_relation = declares(line, "@relation");
    if (after_relation && seen == 0) return true;
    ++seen;
  }
  return false;
}

std::vector<arff_attribute> read_arff_header(line_cursor& cursor) {
  std::vector<arff_attribute> attributes;
  std::unordered_set<std::string> names;
  for (arff_line line; line.read(cursor);) {
    const std::string_view keyword = line.at('@') ? line.take_word().text : "";
    if (is_one_of(keyword, role_keywords)) continue;
    if (same_word(keyword, "@attribute")) {
      attributes.push_back(read_attribute(line));
      require_columns_fit(attributes.size(), line.number());
      if (!names.insert(attributes.back().name).second) {
        refuse_attribute(line, attributes.back(), "an earlier attribute has the same name");
      }
    } else if (same_word(keyword, "@data")) {
      if (attributes.empty()) refuse(line.describe(), " comes before any @attribute");
      if (!line.ended()) refuse(line.describe(), " has more after @data; rows start on the next line");
      return attributes;
    } else if (!attributes.empty() || !same_word(keyword.substr(0, 9), "@relation")) {
      refuse(line.describe(), " is in an ARFF header, where ", attributes.empty() ? "@relation, " : "",
             "@attribute or @data is expected; a comment starts with %");
    }
  }
  refuse("the ARFF file has no @data line");
}

}  // namespace paraxis::detail
