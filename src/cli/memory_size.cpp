#include "memory_size.hpp"

#include <cctype>
#include <cmath>

namespace cli {
namespace {

constexpr std::string_view prefixes = "KMGT";

/// K and KiB are 1024 bytes, and KB is 1000, as for `dd` and `sort`.
std::optional<double> bytes_in(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::toupper(letter); });
  const std::size_t unit = text.find_first_of(prefixes);
  const std::optional<double> number = to_number<double>(text.substr(0, unit));
  if (!number || unit == std::string::npos) return number;
  const std::string ending = text.substr(unit + 1);
  if (!ending.empty() && ending != "B" && ending != "IB") return std::nullopt;
  return *number * std::pow(ending == "B" ? 1000 : 1024, prefixes.find(text[unit]) + 1);
}

}  // namespace

flag memory_flag(std::optional<index_t>& bytes) {
  const auto apply = [&bytes](const std::string& text) {
    constexpr double least = 1e6;
    constexpr double most = 1e18;
    const std::optional<double> size = bytes_in(text);
    if (!size || *size > most) refuse("--memory takes a size such as 256M, 2G or 1.5GB, not ", quote(text));
    if (*size < least)
      refuse("--memory ", text, " is too little to work in; the least is 1M, and a bare number is bytes");
    bytes = static_cast<index_t>(*size);
  };
  return {"--memory", "SIZE", "At most about this much for the rows, such as 256M or 2G", apply};
}

std::string size_in_words(index_t bytes) {
  double size = static_cast<double>(bytes) / 1024;
  std::size_t prefix = 0;
  for (; size >= 999.5 && prefix + 1 < prefixes.size(); ++prefix) size /= 1024;
  return sentence(std::setprecision(3), size, prefixes[prefix]);
}

void refuse_beyond_memory(const std::string& need, const std::string& size, index_t memory) {
  refuse(need, " needs its whole input in memory, which takes ", size, ", but --memory is ",
         size_in_words(memory));
}

}  // namespace cli
