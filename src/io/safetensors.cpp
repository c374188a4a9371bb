#include "safetensors.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "bounded_json.hpp"

namespace paraxis::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "tensors are copied as they lie");

constexpr std::size_t length_bytes = sizeof(std::uint64_t);
constexpr std::size_t longest_header = 100'000'000;  // The format's own limit.
constexpr const char* metadata_key = "__metadata__";

/// 0 for a type that has no whole number of bytes, or is unknown.
index_t element_bytes(const std::string& type) {
  static const std::map<std::string, index_t> sizes{{"BOOL", 1},    {"U8", 1},  {"I8", 1},  {"F8_E5M2", 1},
                                                    {"F8_E4M3", 1}, {"I16", 2}, {"U16", 2}, {"F16", 2},
                                                    {"BF16", 2},    {"I32", 4}, {"U32", 4}, {"F32", 4},
                                                    {"I64", 8},     {"U64", 8}, {"F64", 8}, {"C64", 8}};
  const auto found = sizes.find(type);
  return found == sizes.end() ? 0 : found->second;
}

/// By division, which cannot overflow. An empty tensor takes no bytes that could vouch for its other lengths,
/// so those are capped.
bool fills(const saved_tensor& tensor, index_t bytes) {
  constexpr index_t most_in_empty = index_t{1} << 24;
  const bool is_empty = std::ranges::count(tensor.shape, 0) > 0;
  index_t left = is_empty ? most_in_empty : bytes;
  for (const index_t length : tensor.shape) {
    if (length == 0) continue;
    if (length < 0 || length > left || (!is_empty && left % length != 0)) return false;
    left /= length;
  }
  return is_empty ? bytes == 0 : left == element_bytes(tensor.type);
}

/// Its offsets within the data.
struct span_of_tensor {
  index_t begin;
  index_t end;
  saved_tensor* tensor;
};

span_of_tensor parse_tensor(const std::string& name, const json& entry, saved_tensor& tensor) {
  const json& type = member_of(entry, "dtype");
  const json& shape = member_of(entry, "shape");
  const json& offsets = member_of(entry, "data_offsets");
  if (!type.is_string() || !is_index_list(shape) || !is_index_list(offsets) || offsets.size() != 2)
    refuse("the tensor ", excerpt(name), " lacks a dtype, a shape or two offsets");
  tensor = {type.get<std::string>(), shape.get<tensor_shape>(), {}, {}};
  if (element_bytes(tensor.type) == 0)
    refuse("the tensor ", excerpt(name), " has the unknown type ", excerpt(tensor.type));
  const span_of_tensor span{offsets[0].get<index_t>(), offsets[1].get<index_t>(), &tensor};
  if (span.begin < 0 || span.end < span.begin || !fills(tensor, span.end - span.begin))
    refuse("the offsets of the tensor ", excerpt(name), " do not match its shape");
  return span;
}

void parse_metadata(const json& entry, safetensors& contents) {
  if (!entry.is_object() && !entry.is_null()) refuse("its metadata is not a JSON object");
  for (const auto& item : entry.items()) {
    if (!item.value().is_string()) refuse("the metadata ", excerpt(item.key()), " is not text");
    contents.metadata[item.key()] = item.value().get<std::string>();
  }
}

/// Returns the tensors' spans, which follow each other from 0.
std::vector<span_of_tensor> parse_header(std::string_view text, safetensors& contents) try {
  const json header = parse_json(text, "its header", json::value_t::object);
  std::vector<span_of_tensor> spans;
  for (const auto& item : header.items()) {
    if (item.key() == metadata_key) {
      parse_metadata(item.value(), contents);
    } else {
      spans.push_back(parse_tensor(item.key(), item.value(), contents.tensors[item.key()]));
    }
  }
  std::ranges::sort(spans, {}, [](const span_of_tensor& span) { return std::pair(span.begin, span.end); });
  index_t reached = 0;
  for (const span_of_tensor& span : spans) {
    if (span.begin != reached) refuse("its tensors ", span.begin < reached ? "overlap" : "leave a gap");
    reached = span.end;
  }
  return spans;
} catch (const invalid_input& fault) {
  refuse("is damaged: ", fault.what());
}

std::string_view header_of(std::string_view bytes) {
  if (bytes.empty()) refuse("is empty");
  if (bytes.size() <= length_bytes) refuse("is cut short, or is not a safetensors file");
  std::uint64_t length = 0;
  std::memcpy(&length, bytes.data(), length_bytes);
  bytes.remove_prefix(length_bytes);
  if (!bytes.starts_with('{') || length > longest_header) refuse("is not a safetensors file");
  if (length > bytes.size())
    refuse("is cut short: its header takes ", length, " bytes, and only ", bytes.size(), " are there");
  return bytes.substr(0, length);
}

}  // namespace

safetensors parse_safetensors(const shared_bytes& file) {
  const std::string_view header = header_of(file.view);
  const std::string_view data = file.view.substr(length_bytes + header.size());
  safetensors contents;
  const std::vector<span_of_tensor> spans = parse_header(header, contents);
  const index_t needed = spans.empty() ? 0 : spans.back().end;
  if (needed > std::ssize(data))
    refuse("is cut short: its tensors take ", needed, " bytes, and only ", data.size(), " are there");
  if (needed < std::ssize(data)) refuse("is damaged: it goes on after its last tensor");
  for (const span_of_tensor& span : spans) {
    span.tensor->bytes = data.substr(span.begin, span.end - span.begin);
    span.tensor->owner = file.owner;
  }
  return contents;
}

safetensors read_safetensors_header(const std::function<std::string(std::size_t)>& top) {
  std::uint64_t length = 0;
  top(length_bytes).copy(reinterpret_cast<char*>(&length), length_bytes);
  safetensors contents;
  parse_header(header_of(top(length_bytes + (length <= longest_header ? length : 0))), contents);
  return contents;
}

void write_safetensors(const safetensors& contents, const byte_sink& write) {
  // With the widest elements first, every tensor is aligned.
  std::vector<std::pair<std::string, saved_tensor>> tensors(contents.tensors.begin(), contents.tensors.end());
  std::ranges::stable_sort(tensors, std::greater(),
                           [](const auto& named) { return element_bytes(named.second.type); });

  json header{{metadata_key, contents.metadata}};
  std::size_t reached = 0;
  for (const auto& [name, tensor] : tensors) {
    if (!fills(tensor, std::ssize(tensor.bytes))) refuse("the tensor ", excerpt(name), " is empty but huge");
    header[name] = {{"dtype", tensor.type},
                    {"shape", tensor.shape},
                    {"data_offsets", {reached, reached + tensor.bytes.size()}}};
    reached += tensor.bytes.size();
  }
  std::string text = json_text(header, "the model's header");
  text.resize(round_up(std::ssize(text), length_bytes), ' ');
  if (text.size() > longest_header) refuse("the model's names and notes exceed the format's limit of 100 MB");

  const std::uint64_t length = text.size();
  write({reinterpret_cast<const char*>(&length), length_bytes});
  write(text);
  for (const auto& named : tensors) write(named.second.bytes);
}

}  // namespace paraxis::detail
