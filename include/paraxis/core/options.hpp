#pragma once

#include <optional>
#include <string_view>
#include <type_traits>

#include "paraxis/core/error.hpp"
#include "paraxis/core/scalar.hpp"
#include "paraxis/core/serialization.hpp"

namespace paraxis::detail {

/// Each options struct specialises this with `static void visit(auto& options, auto&& option)`, which calls
/// `option(name, field, rules...)` on every field that decides a result. Checking the options, comparing them
/// among ranks and saving them all go by that one list. The names are promised, since saved files hold them.
template <class Options>
struct option_list;

template <class Options, class Visit>
void for_each_option(Options& options, Visit visit) {
  option_list<std::remove_const_t<Options>>::visit(options, visit);
}

template <class Value>
concept optional_value = requires(const Value& value) {
  value.has_value();
};

/// A rule for a count. `noun` names it in the message.
struct at_least {
  index_t least;
  std::string_view noun;

  void operator()(index_t value) const {
    require(value >= least, noun, " must be at least ", least, ", not ", value);
  }
};

struct not_negative {
  std::string_view noun;

  void operator()(index_t value) const { require(value >= 0, noun, " must be 0 or more, not ", value); }
  void operator()(double value) const {
    require(is_finite(value) && value >= 0, noun, " must be 0 or more, not ", value);
  }
};

/// Marks an option that is newer than some saved files. It keeps its default where a file lacks it.
struct may_be_unsaved {
  void operator()(const auto& /*value*/) const {}
};

/// Throws `invalid_input` for the first field that is set and breaks one of its rules.
template <class Options>
void check_each_option(const Options& options) {
  for_each_option(options, []<class Value>(std::string_view /*name*/, [[maybe_unused]] const Value& value,
                                           const auto&... rules) {
    if constexpr (optional_value<Value>) {
      if (value.has_value()) (rules(*value), ...);
    } else {
      (rules(value), ...);
    }
  });
}

/// What the ranks of a distributed call must agree on.
template <class Options>
byte_buffer serialize_options(const Options& options) {
  byte_buffer bytes;
  for_each_option(options,
                  [&]<class Value>(std::string_view /*name*/, const Value& value, const auto&... /*rules*/) {
                    if constexpr (optional_value<Value>) {
                      append_value(bytes, value.has_value());
                      if (value.has_value()) append_value(bytes, *value);
                    } else {
                      append_value(bytes, value);
                    }
                  });
  return bytes;
}

}  // namespace paraxis::detail
