#include "model_metadata.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <iomanip>
#include <optional>
#include <set>
#include <sstream>
#include <variant>

#include "bounded_json.hpp"
#include "checksum.hpp"

namespace paraxis::detail {
namespace {

constexpr const char* checksum_key = "crc32";

/// The parts of a file's only model go by their own names.
std::string prefix_for(const std::string& kind, std::size_t models) {
  return models == 1 ? "" : kind + '.';
}

void require_column_names(const std::vector<std::string>& names, index_t inputs) {
  if (!names.empty() && std::ssize(names) != inputs)
    refuse("there are ", names.size(), " column names, but the model takes ", inputs, " columns");
  std::set<std::string_view> seen;
  for (const std::string& name : names) {
    if (!seen.insert(name).second) refuse("two columns are named ", excerpt(name));
  }
}

json to_json(const setting_map& settings) {
  json object = json::object();
  for (const auto& [name, value] : settings) {
    if (const auto* real = std::get_if<double>(&value); real != nullptr && !std::isfinite(*real))
      refuse("the model's ", name, " is not finite");
    json& entry = object[name];
    std::visit(
        [&]<class Value>(const Value& held) {
          if constexpr (!std::same_as<Value, std::monostate>) entry = held;
        },
        value);
  }
  return object;
}

json to_json(const std::vector<warning>& warnings) {
  json list = json::array();
  for (const warning& each : warnings) {
    list.push_back({{"kind", name_of(each.kind)},
                    {"message", each.message},
                    {"columns", each.columns},
                    {"rows", each.rows}});
  }
  return list;
}

void add_record(const model_record& record, const std::string& prefix, safetensors& contents) {
  contents.metadata[prefix + "kind"] = record.kind;
  contents.metadata[prefix + "inputs"] = std::to_string(record.inputs);
  contents.metadata[prefix + "options"] = json_text(to_json(record.options), "an option");
  contents.metadata[prefix + "results"] = json_text(to_json(record.results), "a result");
  contents.metadata[prefix + "warnings"] = json_text(to_json(record.warnings), "a warning");
  for (const auto& [name, tensor] : record.tensors) contents.tensors[prefix + name] = tensor;
  for (std::size_t i = 0; i < record.members.size(); ++i)
    add_record(record.members[i], concat(prefix, i, '.'), contents);
}

const std::string& text_at(const safetensors& contents, const std::string& key) {
  const auto found = contents.metadata.find(key);
  if (found == contents.metadata.end()) refuse("the metadata ", excerpt(key), " is missing");
  return found->second;
}

std::string text_or_nothing(const safetensors& contents, const std::string& key) {
  return contents.metadata.contains(key) ? contents.metadata.at(key) : "";
}

json json_at(const safetensors& contents, const std::string& key, json::value_t type) {
  return parse_json(text_at(contents, key), "the metadata " + excerpt(key), type);
}

std::optional<index_t> count_in(std::string_view text) {
  index_t count = -1;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr != end || count < 0) return std::nullopt;
  return count;
}

/// A form that no setting has today is left out, for a later release's sake.
setting_map settings_at(const safetensors& contents, const std::string& key) {
  const json object = json_at(contents, key, json::value_t::object);
  setting_map settings;
  for (const auto& item : object.items()) {
    const json& value = item.value();
    if (value.is_null()) settings[item.key()] = std::monostate();
    if (value.is_boolean()) settings[item.key()] = value.get<bool>();
    if (value.is_number_unsigned()) settings[item.key()] = value.get<std::uint64_t>();
    if (is_index(value)) settings[item.key()] = value.get<index_t>();
    if (value.is_number_float()) settings[item.key()] = value.get<double>();
    if (value.is_string()) settings[item.key()] = value.get<std::string>();
    if (is_index_list(value)) settings[item.key()] = value.get<std::vector<index_t>>();
  }
  return settings;
}

warning_kind warning_kind_named(const std::string& name) {
  for (int number = 0;; ++number) {
    const auto kind = static_cast<warning_kind>(number);
    if (name_of(kind).empty()) refuse("there is no warning of the kind ", excerpt(name));
    if (name_of(kind) == name) return kind;
  }
}

std::vector<warning> warnings_at(const safetensors& contents, const std::string& key) {
  std::vector<warning> warnings;
  for (const json& each : json_at(contents, key, json::value_t::array)) {
    const json& kind = member_of(each, "kind");
    const json& message = member_of(each, "message");
    const json& columns = member_of(each, "columns");
    const json& rows = member_of(each, "rows");
    if (!kind.is_string() || !message.is_string() || !is_index_list(columns) || !is_index_list(rows))
      refuse("a warning lacks its kind, message, columns or rows");
    warnings.push_back({warning_kind_named(kind.get<std::string>()), message.get<std::string>(),
                        columns.get<std::vector<index_t>>(), rows.get<std::vector<index_t>>()});
  }
  return warnings;
}

/// Without its members.
model_record record_at(const safetensors& contents, const std::string& prefix) {
  const std::optional<index_t> inputs = count_in(text_at(contents, prefix + "inputs"));
  if (!inputs) refuse("its number of inputs is not a count");
  model_record record{text_at(contents, prefix + "kind"),
                      text_at(contents, "scalar"),
                      *inputs,
                      settings_at(contents, prefix + "options"),
                      settings_at(contents, prefix + "results"),
                      warnings_at(contents, prefix + "warnings")};
  for (auto each = contents.tensors.lower_bound(prefix);
       each != contents.tensors.end() && each->first.starts_with(prefix); ++each) {
    if (each->first.find('.', prefix.size()) == std::string::npos)
      record.tensors[each->first.substr(prefix.size())] = each->second;
  }
  return record;
}

std::vector<std::string> kinds_in(const safetensors& contents) {
  constexpr std::size_t longest_list = 1000;
  const std::string& list = text_at(contents, "kind");
  if (list.empty() || list.size() > longest_list) refuse("its kind is not a list of names");
  std::vector<std::string> kinds;
  std::istringstream names(list);
  for (std::string kind; std::getline(names, kind, ',');) {
    if (std::ranges::count(kinds, kind) > 0) refuse("it lists ", excerpt(kind), " twice");
    kinds.push_back(kind);
  }
  return kinds;
}

/// Of the contents and not of their layout, so that it survives another program's reading and writing them.
std::string checksum_of(const safetensors& contents) {
  std::uint32_t crc = 0;
  const auto add_text = [&](const std::string& text) { crc = crc_of({text.c_str(), text.size() + 1}, crc); };
  for (const auto& [key, text] : contents.metadata) {
    if (key == checksum_key) continue;
    add_text(key);
    add_text(text);
  }
  for (const auto& [name, tensor] : contents.tensors) {
    add_text(name);
    add_text(tensor.type);
    add_text(json(tensor.shape).dump());
    crc = crc_of(tensor.bytes, crc);
  }
  return concat(std::hex, std::setfill('0'), std::setw(8), crc);
}

bool is_all_text(const json& values) {
  return std::all_of(values.begin(), values.end(), [](const json& value) { return value.is_string(); });
}

}  // namespace

safetensors to_safetensors(const std::vector<model_record>& records, const io::model_info& info) {
  if (records.empty()) refuse("there is no model to save: add one first");
  require_column_names(info.columns, records.front().inputs);
  safetensors contents;
  std::string kinds;
  int version = 1;
  for (const model_record& record : records) {
    add_record(record, prefix_for(record.kind, records.size()), contents);
    kinds += (kinds.empty() ? "" : ",") + record.kind;
    version = std::max(version, record.format_version());
  }
  contents.metadata["format"] = "paraxis";
  contents.metadata["format_version"] = std::to_string(version);
  contents.metadata["kind"] = kinds;
  contents.metadata["scalar"] = records.front().scalar;
  contents.metadata["columns"] = json_text(info.columns, "the list of column names");
  contents.metadata["notes"] = json_text(info.notes, "a note");
  // A checksum would vouch for what nothing has checked.
  if (std::ranges::none_of(records, &model_record::lacks_checksum))
    contents.metadata[checksum_key] = checksum_of(contents);
  return contents;
}

bool names_our_format(const safetensors& contents) {
  return text_or_nothing(contents, "format") == "paraxis";
}

void verify_checksum(const safetensors& contents) {
  if (contents.metadata.contains(checksum_key) && contents.metadata.at(checksum_key) != checksum_of(contents))
    refuse("its checksum does not match its contents");
}

int format_version_of(const safetensors& contents) {
  if (!names_our_format(contents)) refuse("is a safetensors file, but not a paraxis model");
  const index_t version = count_in(text_or_nothing(contents, "format_version")).value_or(0);
  if (version == 0) refuse("is damaged: it has no format version");
  if (version > model_format_version) {
    refuse("is in format version ", version, ", and this release of paraxis reads up to ",
           model_format_version, "; open it with a newer one");
  }
  return static_cast<int>(version);
}

std::vector<model_record> records_in(const safetensors& contents) {
  constexpr std::array scalars{"float32", "float64", "complex64", "complex128"};
  const std::string& scalar = text_at(contents, "scalar");
  if (std::ranges::count(scalars, scalar) == 0) refuse("there is no scalar type ", excerpt(scalar));

  const std::vector<std::string> kinds = kinds_in(contents);
  std::vector<model_record> records;
  for (const std::string& kind : kinds) {
    const std::string prefix = prefix_for(kind, kinds.size());
    model_record& record = records.emplace_back(record_at(contents, prefix));
    record.lacks_checksum = !contents.metadata.contains(checksum_key);
    if (record.kind != kind) refuse("its list of kinds does not match its models");
    for (index_t i = 0; contents.metadata.contains(concat(prefix, i, ".kind")); ++i)
      record.members.push_back(record_at(contents, concat(prefix, i, '.')));
  }
  return records;
}

io::model_info info_in(const safetensors& contents, index_t inputs) {
  const json columns = json_at(contents, "columns", json::value_t::array);
  const json notes = json_at(contents, "notes", json::value_t::object);
  if (!is_all_text(columns) || !is_all_text(notes)) refuse("a column's name or a note is not text");
  io::model_info info;
  columns.get_to(info.columns);
  notes.get_to(info.notes);
  require_column_names(info.columns, inputs);
  return info;
}

}  // namespace paraxis::detail
