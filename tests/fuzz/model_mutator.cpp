// Changing bytes at random nearly always breaks a model's container. These changes reach the checks behind
// it.

#include <algorithm>
#include <array>
#include <cstring>
#include <iterator>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "fuzz.hpp"
#include "safetensors.hpp"

namespace paraxis::fuzz {
namespace {

constexpr std::array edge_settings{"0",
                                   "1",
                                   "2",
                                   "3",
                                   "4",
                                   "5",
                                   "-1",
                                   "-3",
                                   "65536",
                                   "2147483647",
                                   "4294967296",
                                   "3037000500",
                                   "4611686018427387904",
                                   "9223372036854775807",
                                   "-9223372036854775808",
                                   "18446744073709551615",
                                   "0.5",
                                   "1e308",
                                   "-1e308",
                                   "1e-308",
                                   "5e-324",
                                   "null",
                                   "true",
                                   "false",
                                   "[]",
                                   "[1,6]",
                                   R"("none")",
                                   R"("thin")",
                                   R"("full")",
                                   R"("randomized")",
                                   R"("covariance")",
                                   R"("svd")",
                                   R"("spherical")",
                                   R"("direct")"};
constexpr std::array<index_t, 9> edge_lengths{0, 1, 2, 3, 4, 5, 6, 17, 1 << 22};
constexpr std::array edge_values{0.0,     -1.0,     3.0,    1e30,   1e-30,
                                 1.7e308, -1.7e308, 1e-308, 5e-324, std::numeric_limits<double>::infinity()};

class model_mutator {
 public:
  model_mutator(detail::safetensors& contents, unsigned seed) : contents_(contents), random_(seed) {}

  void mutate() {
    const unsigned choice = random_() % 4;
    if (choice == 0) return change_length();
    if (choice == 1) return change_value();
    change_setting();
  }

 private:
  template <class Range>
  auto& any_of(Range& range) {
    return *std::next(range.begin(), random_() % range.size());
  }

  /// Changes most settings that are alike, so that the parts may still agree.
  void replace_in_metadata(const std::string& from, const std::string& to) {
    for (auto& [key, text] : contents_.metadata) {
      if (key.ends_with("inputs") && text == from) text = to;
      for (std::size_t at = 0; (at = text.find_first_of(":[,", at)) != std::string::npos;) {
        if (value_at(text, ++at) == from && random_() % 8 != 0) text.replace(at, from.size(), to);
      }
    }
  }

  static std::string value_at(const std::string& text, std::size_t at) {
    return text.substr(at, text.find_first_of(",]}", at) - at);
  }

  void change_setting() {
    std::vector<std::pair<std::string*, std::size_t>> places;
    for (auto& [key, text] : contents_.metadata) {
      if (key == "notes") continue;
      for (std::size_t at = 0; (at = text.find_first_of(":[", at)) != std::string::npos;)
        places.emplace_back(&text, ++at);
    }
    if (places.empty()) return;
    const auto [text, at] = any_of(places);
    const std::string old = value_at(*text, at);
    if (random_() % 3 == 0) return replace_in_metadata(old, any_of(edge_settings));
    text->replace(at, old.size(), any_of(edge_settings));
  }

  void change_length() {
    const detail::tensor_shape& some_shape = any_of(contents_.tensors).second.shape;
    if (some_shape.empty()) return;
    const index_t from = any_of(some_shape);
    const index_t to = any_of(edge_lengths);
    const bool spares_some = random_() % 2 == 0;
    for (auto& [name, tensor] : contents_.tensors) {
      if (!spares_some || random_() % 2 == 0) std::ranges::replace(tensor.shape, from, to);
      fit_to_shape(tensor);
    }
    if (random_() % 4 != 0) replace_in_metadata(std::to_string(from), std::to_string(to));
  }

  /// A tensor that would be large keeps its bytes, and is then refused by the writer.
  static void fit_to_shape(detail::saved_tensor& tensor) {
    double size = tensor.type == "F32" ? 4 : 8;
    for (const index_t length : tensor.shape) size *= static_cast<double>(length);
    if (!(size < 1e5)) return;
    std::string bytes(tensor.bytes);
    bytes.resize(static_cast<std::size_t>(size));
    give(tensor, std::move(bytes));
  }

  void change_value() {
    detail::saved_tensor& tensor = any_of(contents_.tensors).second;
    const double value = any_of(edge_values);
    if (tensor.type == "F64") put(tensor, value);
    if (tensor.type == "F32") put(tensor, static_cast<float>(value));
    if (tensor.type == "I64") put(tensor, any_of(edge_lengths) - 1);
  }

  template <class T>
  void put(detail::saved_tensor& tensor, T value) {
    std::string bytes(tensor.bytes);
    if (bytes.size() < sizeof(T)) return;
    std::memcpy(&bytes[random_() % (bytes.size() / sizeof(T)) * sizeof(T)], &value, sizeof(T));
    give(tensor, std::move(bytes));
  }

  static void give(detail::saved_tensor& tensor, std::string bytes) {
    const detail::shared_bytes shared = detail::share(std::move(bytes));
    tensor.bytes = shared.view;
    tensor.owner = shared.owner;
  }

  detail::safetensors& contents_;
  std::mt19937 random_;
};

}  // namespace

std::optional<std::size_t> mutate_model(std::span<char> room, std::size_t size, unsigned seed) {
  std::string changed;
  is_accepted([&] {
    detail::safetensors contents = detail::parse_safetensors({{room.data(), size}, nullptr});
    if (contents.tensors.empty()) return;
    model_mutator(contents, seed).mutate();
    detail::write_safetensors(contents, [&](std::string_view bytes) { changed += bytes; });
  });
  if (changed.empty() || changed.size() > room.size()) return std::nullopt;
  return changed.copy(room.data(), changed.size());
}

}  // namespace paraxis::fuzz
