#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "paraxis/core/index.hpp"
#include "unpacker.hpp"

namespace paraxis::detail {

/// A regular file, which any thread can read anywhere, or a stream. Reading maps nothing, since mapped pages
/// count as the process's memory.
class byte_input {
 public:
  explicit byte_input(const std::filesystem::path& path);
  explicit byte_input(std::istream& stream) : stream_(&stream) {}
  /// The contents of a compressed input, which starts with `top`. Going back in them starts again.
  byte_input(std::shared_ptr<byte_input> packed, std::string_view top);
  ~byte_input();
  byte_input(const byte_input&) = delete;
  byte_input& operator=(const byte_input&) = delete;

  /// Unknown for a stream, and for what is compressed.
  [[nodiscard]] std::optional<index_t> size() const;
  [[nodiscard]] bool can_rewind() const { return packed_ ? packed_->can_rewind() : stream_ == nullptr; }

  /// Fills `room` unless the input ends first, and returns how many bytes it read.
  index_t read(index_t offset, std::span<char> room);

  /// Until now a stream has remembered its bytes. Those that follow can be read only once, and in order.
  void stop_remembering() { is_remembering_ = false; }

  void require_unchanged() const;
  [[noreturn]] void refuse_change() const;

  /// Null for a regular file.
  [[nodiscard]] std::istream* stream() const { return stream_; }
  /// -1 for a stream.
  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  [[nodiscard]] index_t read_file(index_t offset, std::span<char> room) const;
  void unpack_from(index_t offset);
  index_t read_stream(std::span<char> room);

  std::filesystem::path name_;
  int descriptor_ = -1;
  struct stat opened_ {};

  std::ifstream own_stream_;
  std::istream* stream_ = nullptr;
  std::string remembered_;
  bool is_remembering_ = true;

  std::shared_ptr<byte_input> packed_;
  std::string packed_top_;
  std::optional<unpacker> unpacker_;
  index_t unpacked_ = 0;
};

}  // namespace paraxis::detail
