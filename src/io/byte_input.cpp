#include "byte_input.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "bytes.hpp"
#include "text.hpp"

namespace paraxis::detail {

byte_input::byte_input(const std::filesystem::path& path) : name_(path) {
  if (std::error_code fault; std::filesystem::is_regular_file(path, fault))
    descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ >= 0) {
    fstat(descriptor_, &opened_);
  } else {
    own_stream_ = open_file(path);
    stream_ = &own_stream_;
  }
}

byte_input::byte_input(std::shared_ptr<byte_input> packed, std::string_view top)
    : packed_(std::move(packed)), packed_top_(top) {
  packed_->stop_remembering();
  unpack_from(0);
}

byte_input::~byte_input() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::optional<index_t> byte_input::size() const {
  return descriptor_ >= 0 ? std::optional<index_t>(opened_.st_size) : std::nullopt;
}

index_t byte_input::read(index_t offset, std::span<char> room) {
  if (descriptor_ >= 0) return read_file(offset, room);
  if (const index_t held = std::ssize(remembered_); is_remembering_ && offset + std::ssize(room) > held) {
    remembered_.resize(offset + room.size());
    remembered_.resize(held + read_stream(std::span(remembered_).subspan(held)));
  }
  const std::size_t recalled =
      remembered_.copy(room.data(), room.size(), std::min<std::size_t>(offset, remembered_.size()));
  if (can_rewind() && recalled < room.size()) unpack_from(offset + static_cast<index_t>(recalled));
  return static_cast<index_t>(recalled) + read_stream(room.subspan(recalled));
}

index_t byte_input::read_file(index_t offset, std::span<char> room) const {
  index_t done = 0;
  while (done < std::ssize(room)) {
    const ssize_t count = pread(descriptor_, room.data() + done, room.size() - done, offset + done);
    if (count < 0 && errno != EINTR)
      refuse("the file could not be read: ", std::generic_category().message(errno));
    if (count == 0) break;
    done += std::max<ssize_t>(count, 0);
  }
  if (done < std::ssize(room) || offset + done > opened_.st_size) require_unchanged();
  return done;
}

void byte_input::unpack_from(index_t offset) {
  if (!unpacker_ || offset < unpacked_) {
    unpacked_ = 0;
    unpacker_.emplace(packed_top_, [this, at = index_t{0}](std::span<char> room) mutable {
      const index_t count = packed_->read(at, room);
      at += count;
      return count;
    });
  }
  for (std::string passed; unpacked_ < offset;) {
    passed.resize(std::min<index_t>(offset - unpacked_, 1 << 16));
    if (read_stream(passed) == 0) break;
  }
}

index_t byte_input::read_stream(std::span<char> room) {
  if (unpacker_) {
    const index_t count = unpacker_->read(room);
    unpacked_ += count;
    return count;
  }
  const index_t count = stream_->read(room.data(), std::ssize(room)).gcount();
  if (stream_->bad()) refuse("the input could not be read to its end");
  return count;
}

void byte_input::require_unchanged() const {
  if (packed_) packed_->require_unchanged();
  struct stat now {};
  if (descriptor_ < 0 || fstat(descriptor_, &now) != 0) return;
  if (now.st_size != opened_.st_size || now.st_mtim.tv_sec != opened_.st_mtim.tv_sec ||
      now.st_mtim.tv_nsec != opened_.st_mtim.tv_nsec) {
    refuse_change();
  }
}

void byte_input::refuse_change() const {
  refuse("the file ", name_, " changed while it was being read");
}

}  // namespace paraxis::detail
