#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <filesystem>
#include <iosfwd>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "paraxis/core/facade_access.hpp"
#include "paraxis/core/index.hpp"
#include "paraxis/io/saved/record.hpp"

namespace paraxis::detail {
struct shared_bytes;
}

namespace paraxis::io {

/// What a file says besides its models. All of it is UTF-8.
struct model_info {
  std::vector<std::string> columns{};          ///< A distinct name for each input, or none.
  std::map<std::string, std::string> notes{};  ///< Whatever else the caller wants to keep.
};

/// A safetensors file's contents: one model, or several that are applied one after the other, such as a
/// scaler and a `kmeans`. `add` and `get` are defined in model.hpp.
class model_file {
 public:
  model_file() = default;

  /// Reads the file, and verifies its checksum. Throws `invalid_input` if it is unreadable, cut short,
  /// damaged, foreign or newer.
  explicit model_file(const std::filesystem::path& path);

  /// The same from a file's contents, such as `write` gave. Messages call it `name`.
  [[nodiscard]] static model_file from_bytes(std::string bytes, std::string name = "the model file");

  /// Appends a copy of a fitted facade. A file's models are of different kinds and of one scalar type.
  template <class Model>
  model_file& add(const Model& model) &;
  template <class Model>
  model_file add(const Model& model) && {
    return std::move(add(model));
  }

  /// The model of this kind. Throws `invalid_input` if there is none of its scalar type, or it is damaged.
  template <class Model>
  [[nodiscard]] Model get(const detail::backend_of<Model>& backend = {}) const;

  /// The facades' names, such as "pca", in the order of use. A `filter_bank` is "cmace_bank" or "mace_bank".
  [[nodiscard]] std::vector<std::string> kinds() const;
  /// "float32", "float64", "complex64" or "complex128".
  [[nodiscard]] const std::string& scalar() const& { return first().scalar; }
  [[nodiscard]] std::string scalar() const&& { return scalar(); }
  /// How many columns or pixels the first model takes.
  [[nodiscard]] index_t inputs() const { return first().inputs; }
  /// Of the format that the file was written in.
  [[nodiscard]] int version() const { return version_; }

  /// The columns' names and the notes, to read or to change before saving.
  [[nodiscard]] const model_info& info() const& { return info_; }
  [[nodiscard]] model_info& info() & { return info_; }
  [[nodiscard]] model_info info() const&& { return info_; }

  /// The file appears whole or not at all. A failure throws, and leaves any earlier file as it was.
  void save(const std::filesystem::path& path) const;
  /// A failed write shows in the stream's state.
  void write(std::ostream& output) const;

 private:
  void parse(const detail::shared_bytes& bytes);
  [[nodiscard]] const detail::model_record& first() const;
  [[nodiscard]] const detail::model_record& find(std::string_view kind, std::string_view scalar) const;
  void append(detail::model_record record);
  [[noreturn]] void refuse_damage(const char* fault) const;

  std::string name_ = "the model file";
  int version_ = 1;
  model_info info_;
  std::vector<detail::model_record> records_;
};

/// Whether the file starts like a paraxis model, of any version and however damaged further on.
[[nodiscard]] bool is_model_file(const std::filesystem::path& path);

}  // namespace paraxis::io

PARAXIS_END_HEADER
