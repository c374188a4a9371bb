#include "unpacker.hpp"

#include <array>
#include <boost/iostreams/concepts.hpp>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/filter/zstd.hpp>
#include <boost/iostreams/filtering_streambuf.hpp>
#include <optional>
#include <utility>

#include "text.hpp"

namespace paraxis::detail {
namespace {

namespace streams = boost::iostreams;

std::string_view compression_of(std::string_view top) {
  if (top.starts_with("\x1F\x8B")) return "gzip";
  if (top.starts_with("\x28\xB5\x2F\xFD") || top.starts_with("\x50\x2A\x4D\x18")) return "zstd";
  if (top.starts_with("\xFD\x37zXZ")) return "xz";
  return top.starts_with("BZh") && top.find("1AY&SY") == 4 ? "bzip2" : "";
}

struct packed_device : streams::source {
  unpacker::source packed;

  std::streamsize read(char* room, std::streamsize size) const {
    const index_t count = packed({room, static_cast<std::size_t>(size)});
    return count > 0 ? count : -1;
  }
};

/// Boost takes zstd that is cut short for whole. Only a decoder that has ended its frame can read another.
bool has_ended_frame(streams::zstd_decompressor& decoder) {
  constexpr std::string_view frame("\x28\xB5\x2F\xFD\x20\x01\x09\0\0!", 10);
  std::array<char, 2> contents{};
  const char* in = frame.data();
  char* out = contents.data();
  decoder.filter().filter(in, in + frame.size(), out, out + contents.size(), false);
  return contents == std::array{'!', '\0'};
}

}  // namespace

bool is_compressed(std::string_view top) {
  return !compression_of(top.substr(0, 10)).empty();
}

struct unpacker::chain {
  std::string_view format;
  std::optional<streams::zstd_decompressor> zstd{};
  streams::filtering_istreambuf contents{};
  bool has_ended = false;
};

unpacker::unpacker(std::string_view top, source packed) : chain_(std::make_unique<chain>()) {
  constexpr std::streamsize step = 1 << 16;
  const std::string_view format = chain_->format = compression_of(top.substr(0, 10));
  if (format == "gzip") chain_->contents.push(streams::gzip_decompressor(), step);
  if (format == "zstd") chain_->contents.push(chain_->zstd.emplace(), step);
  if (format == "xz") chain_->contents.push(streams::lzma_decompressor(), step);
  if (format == "bzip2") chain_->contents.push(streams::bzip2_decompressor(), step);
  chain_->contents.push(packed_device{{}, std::move(packed)});
}

unpacker::~unpacker() = default;

index_t unpacker::read(std::span<char> room) try {
  if (chain_->has_ended) return 0;
  const index_t count = chain_->contents.sgetn(room.data(), std::ssize(room));
  chain_->has_ended = count < std::ssize(room);
  if (chain_->has_ended && chain_->zstd && !has_ended_frame(*chain_->zstd)) throw std::ios::failure("");
  return count;
} catch (const std::ios::failure&) {
  refuse("the ", chain_->format, " file is damaged or cut short");
}

shared_bytes unpack(std::string_view packed) {
  constexpr std::size_t step = 1U << 18U;
  constexpr std::size_t fair_sample = 1U << 26U;
  std::size_t used = 0;
  unpacker contents(packed, [&](std::span<char> room) {
    const std::size_t count = packed.copy(room.data(), room.size(), used);
    used += count;
    return static_cast<index_t>(count);
  });
  std::string bytes;
  std::string chunk(step, '\0');
  for (index_t count = 0; (count = contents.read(chunk)) > 0;) {
    if (bytes.size() + step > bytes.capacity() && used > 0) {
      const double expected =
          static_cast<double>(bytes.size()) / static_cast<double>(used) * static_cast<double>(packed.size());
      // Growing holds the old buffer and the new one, and then the numbers need room too.
      if (bytes.size() >= fair_sample && expected > usable_memory() / 2) {
        refuse("the file would unpack to about ", describe_bytes(expected),
               ", which is too much to hold; read it in pieces, with ", hint_kind::memory);
      }
    }
    bytes.append(chunk, 0, count);
  }
  return share(std::move(bytes));
}

}  // namespace paraxis::detail
