#include "table_flags.hpp"

#include <cstddef>
#include <limits>

namespace cli {
namespace {

flag character_flag(const std::string& name, const std::string& help, std::optional<char>& target) {
  const auto apply = [name, &target](const std::string& text) {
    if (text == "tab" || text == "\\t") {
      target = '\t';
    } else if (text == "space") {
      target = ' ';
    } else if (text.size() == 1) {
      target = text.front();
    } else {
      refuse(name, " takes one ASCII character, tab or space, not ", quote(text));
    }
  };
  return {name, "C", help, apply};
}

flag header_flag(const std::string& name, const std::string& help, std::optional<bool>& target, bool value) {
  const auto apply = [&target, value](const std::string&) {
    if (target == !value) refuse("--header and --no-header contradict each other");
    target = value;
  };
  return {name, "", help, apply};
}

named_range parse_range(const std::string& name, const std::string& text) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::size_t equals = text.rfind('=');
  const std::size_t colon = text.find(':', equals);
  const auto bound = [](const std::string& digits, double open) {
    return digits.empty() ? open : to_number<double>(digits);
  };
  if (colon != std::string::npos) {
    const std::optional<double> low = bound(text.substr(equals + 1, colon - equals - 1), -infinity);
    const std::optional<double> high = bound(text.substr(colon + 1), infinity);
    if (low && high && *low <= *high) return {text.substr(0, equals), {*low, *high}};
  }
  refuse(name, " takes COLUMN=LOW:HIGH with LOW at most HIGH, such as mass=1.5:20 or mass=:20, not ",
         quote(text));
}

}  // namespace

flag range_flag(const std::string& name, const std::string& help, std::vector<named_range>& target) {
  return {name, "COLUMN=LOW:HIGH", help + "; may be repeated",
          [name, &target](const std::string& text) { target.push_back(parse_range(name, text)); }, true};
}

std::string_view name_of(dtype type) {
  return type == dtype::f32 ? "f32" : "f64";
}

std::string_view name_of(missing_rule rule) {
  if (rule == missing_rule::refuse) return "refuse";
  return rule == missing_rule::drop ? "drop" : "mean";
}

flag_group reading_flags(table_settings& settings) {
  using paraxis::io::vector_format;
  paraxis::io::read_options& reading = settings.reading;
  return {
      "Reading",
      {text_flag(
           "FILE", "FILE",
           "Delimited text, ARFF, .mtx, .npy, .npz, .fvecs or .bvecs, compressed or not; - is standard input",
           settings.file),
       choice_flag<vector_format>("--format", "Of a file of vectors whose name does not end in it",
                                  reading.format,
                                  {vector_format::fvecs, vector_format::bvecs, vector_format::ivecs}),
       number_flag<index_t>("--skip-rows", "N", "Ignore the first N lines", reading.skip_rows),
       character_flag("--separator", "Between cells: a character, tab or space", reading.separator),
       character_flag("--decimal", "The decimal mark: . or ,", reading.decimal),
       text_flag("--encoding", "NAME", "Such as latin1, cp1252 or utf-16 (default UTF-8)", reading.encoding),
       header_flag("--header", "The first row names the columns", reading.header, true),
       header_flag("--no-header", "The first row is data", reading.header, false),
       text_flag("--row-names", "COLUMN", "This column names the rows, and is no variable",
                 settings.row_names),
       switch_flag("--transpose", "The file has a variable in each row", reading.transpose),
       switch_flag("--keep-totals", "Accept rows that look like totals of the others", reading.keep_totals),
       switch_flag("--dense", "Make a sparse table dense, however large", settings.dense),
       choice_flag<dtype>("--dtype", "Precision (default f64; an array keeps its own)", settings.type,
                          {dtype::f32, dtype::f64})}};
}

flag_group selection_flags(table_settings& settings) {
  return {"Selecting (a LIST holds names, numbers from 1 and ranges: 2-11,Points)",
          {list_flag("--columns", "LIST", "Use only these columns", settings.columns),
           list_flag("--drop", "LIST", "Leave out these columns", settings.drop),
           list_flag("--drop-rows", "LIST", "Leave out these rows", settings.drop_rows),
           range_flag("--keep", "Use only the rows in that range", settings.keep),
           text_flag("--weights", "COLUMN", "Count each row this many times", settings.weights),
           choice_flag<missing_rule>("--missing", "What to do about missing cells (default refuse)",
                                     settings.missing,
                                     {missing_rule::refuse, missing_rule::drop, missing_rule::mean})}};
}

}  // namespace cli
