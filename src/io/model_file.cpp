#include "paraxis/io/model_file.hpp"

#include <algorithm>
#include <ostream>
#include <utility>

#include "model_metadata.hpp"
#include "paraxis/io/atomic_file.hpp"
#include "text.hpp"

namespace paraxis::io {

using detail::model_record;
using detail::refuse;

model_file model_file::from_bytes(std::string bytes, std::string name) {
  model_file file;
  file.name_ = std::move(name);
  file.parse(detail::share(std::move(bytes)));
  return file;
}

void model_file::parse(const detail::shared_bytes& bytes) {
  detail::safetensors contents;
  try {
    contents = detail::parse_safetensors(bytes);
    version_ = detail::format_version_of(contents);
  } catch (const invalid_input& refusal) {
    refuse(name_, ' ', refusal.what());
  }
  try {
    detail::verify_checksum(contents);
    records_ = detail::records_in(contents);
    info_ = detail::info_in(contents, inputs());
  } catch (const invalid_input& damage) {
    refuse_damage(damage.what());
  }
}

std::vector<std::string> model_file::kinds() const {
  std::vector<std::string> names(records_.size());
  std::ranges::transform(records_, names.begin(), &model_record::kind);
  return names;
}

void model_file::save(const std::filesystem::path& path) const {
  atomic_file file(path);
  write(file.stream());
  file.commit();
}

void model_file::write(std::ostream& output) const {
  detail::write_safetensors(detail::to_safetensors(records_, info_),
                            [&](std::string_view bytes) { output.write(bytes.data(), std::ssize(bytes)); });
}

const model_record& model_file::first() const {
  if (records_.empty()) throw not_fitted("this model_file has no model yet: add one first");
  return records_.front();
}

const model_record& model_file::find(std::string_view kind, std::string_view scalar) const {
  const auto found = std::ranges::find(records_, kind, &model_record::kind);
  if (found == records_.end()) {
    std::string held;
    for (const model_record& record : records_)
      held += (held.empty() ? "" : " and ") + detail::excerpt(record.kind);
    refuse(name_, " holds ", held.empty() ? "nothing" : held, ", not ", detail::excerpt(kind));
  }
  if (found->scalar != scalar) refuse(name_, " holds a model in ", found->scalar, ", not in ", scalar);
  return *found;
}

void model_file::append(model_record record) {
  if (std::ranges::count(records_, record.kind, &model_record::kind) > 0)
    refuse("a file holds one model of each kind, and this one has its ", record.kind);
  if (!records_.empty() && record.scalar != scalar())
    refuse("a file's models are of one scalar type, so ", record.scalar, " cannot follow ", scalar());
  version_ = std::max(version_, record.format_version());
  records_.push_back(std::move(record));
}

void model_file::refuse_damage(const char* fault) const {
  refuse(name_, " is damaged: ", fault);
}

}  // namespace paraxis::io
