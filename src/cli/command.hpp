#pragma once

#include <algorithm>
#include <charconv>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "words.hpp"

// Commands describe themselves as data, so that only main.cpp has to compile CLI11.
namespace cli {

struct flag {
  std::string name;
  std::string value_name;  ///< Empty for a flag that takes no value.
  std::string help;
  std::function<void(const std::string&)> apply;  ///< Throws `invalid_input` for a bad value.
  bool repeatable = false;
  bool takes_several = false;  ///< Whether each use takes all the words that follow it.
};

struct flag_group {
  std::string title;
  std::vector<flag> flags;
};

struct command {
  std::string name;
  std::string help;
  std::string examples;
  std::vector<flag_group> groups;
  std::function<void()> run;
  bool shares_work = false;  ///< Whether `run` calls `job::share`. Otherwise the first rank runs it alone.
  std::map<std::string, std::string> foreign_flags{};  ///< Other commands' flags, and what to say to each.
};

/// The whole text as a decimal number: 010 is ten, and NaN is nothing.
template <class Number>
std::optional<Number> to_number(std::string_view text) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto [stop, status] = std::from_chars(text.data(), end, value);
  if (status != std::errc{} || stop != end || !(value >= std::numeric_limits<Number>::lowest())) return {};
  return value;
}

inline flag switch_flag(std::string name, std::string help, bool& target) {
  return {std::move(name), "", std::move(help), [&target](const std::string&) { target = true; }};
}

inline flag json_flag(bool& target) {
  return switch_flag("--json", "Print the whole result as one JSON object", target);
}

template <class Target>
flag text_flag(std::string name, std::string value_name, std::string help, Target& target) {
  return {std::move(name), std::move(value_name), std::move(help),
          [&target](const std::string& text) { target = text; }};
}

inline flag list_flag(std::string name, std::string value_name, std::string help,
                      std::vector<std::string>& target) {
  return {std::move(name), std::move(value_name), std::move(help),
          [&target](const std::string& text) { target.push_back(text); }, true};
}

template <class Number, class Target>
flag number_flag(const std::string& name, std::string value_name, std::string help, Target& target,
                 int lowest = 0) {
  const auto apply = [name, &target, lowest](const std::string& text) {
    const std::optional<Number> value = to_number<Number>(text);
    if (!value || *value < static_cast<Number>(lowest)) {
      refuse(name, " takes a ", std::numeric_limits<Number>::is_integer ? "whole " : "", "number from ",
             lowest, " up, not ", quote(text));
    }
    target = *value;
  };
  return {name, std::move(value_name), std::move(help), apply};
}

/// The choice's `name_of`, with dashes for underscores.
template <class Choice>
std::string spelling_of(Choice choice) {
  std::string name(name_of(choice));
  std::replace(name.begin(), name.end(), '_', '-');
  return name;
}

/// Takes the `spelling_of` one of the choices.
template <class Choice, class Target>
flag choice_flag(const std::string& name, std::string help, Target& target, std::vector<Choice> choices) {
  std::string words;
  for (const Choice choice : choices) words += sentence(words.empty() ? "" : "|", spelling_of(choice));
  const auto apply = [name, &target, choices, words](const std::string& text) {
    const auto found = std::find_if(choices.begin(), choices.end(),
                                    [&](Choice choice) { return spelling_of(choice) == text; });
    if (found == choices.end()) refuse(name, " takes ", words, ", not ", quote(text));
    target = *found;
  };
  return {name, words, std::move(help), apply};
}

}  // namespace cli
