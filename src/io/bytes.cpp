#include "bytes.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <fstream>
#include <system_error>
#include <utility>

#include "byte_input.hpp"
#include "npy.hpp"
#include "npz.hpp"
#include "paraxis/core/buffer.hpp"
#include "pieces.hpp"
#include "size_limits.hpp"
#include "text.hpp"

namespace paraxis::detail {
namespace {

/// One call that maps every page costs far less than a fault for each.
int prefault_flag([[maybe_unused]] std::size_t size) {
#ifdef MAP_POPULATE
  if (static_cast<double>(size) < usable_memory() / 2) return MAP_POPULATE;
#endif
  return 0;
}

}  // namespace

shared_bytes map_bytes(const byte_input& file, paging how) {
  const auto size = static_cast<std::size_t>(file.size().value_or(0));
  if (size == 0) return {};
  void* start = mmap(nullptr, size, PROT_READ,
                     MAP_PRIVATE | (how == paging::at_once ? prefault_flag(size) : 0), file.descriptor(), 0);
  if (start == MAP_FAILED) return {};
  return {{static_cast<const char*>(start), size},
          std::shared_ptr<void>(start, [size](void* pages) { munmap(pages, size); }),
          true};
}

void shared_bytes::release(std::string_view part) const {
  if (!is_mapped) return;
  const std::size_t before = reinterpret_cast<std::uintptr_t>(part.data()) % sysconf(_SC_PAGESIZE);
  madvise(const_cast<char*>(part.data()) - before, before + part.size(), MADV_DONTNEED);
}

std::ifstream open_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse("cannot open ", path, ": ", std::generic_category().message(errno));
  if (std::filesystem::is_directory(path)) refuse(path, " is a folder, not a table");
  return file;
}

shared_bytes load_bytes(byte_input& file, int threads, bool may_be_text) {
  if (file.stream() != nullptr) return load_bytes(*file.stream(), may_be_text);
  const partition pieces{file.size().value_or(0), index_t{1} << 21};
  const auto bytes = std::make_shared<buffer<char>>(host_buffer<char>(1, pieces.total));
  share_tasks(pieces.count(), threads, [&](index_t piece) {
    const std::span room(bytes->data() + pieces.first(piece), pieces.size(piece));
    if (file.read(pieces.first(piece), room) < pieces.size(piece)) file.refuse_change();
  });
  file.require_unchanged();
  return {{bytes->data(), static_cast<std::size_t>(pieces.total)}, bytes};
}

shared_bytes load_bytes(const std::filesystem::path& path) {
  byte_input file(path);
  return load_bytes(file);
}

shared_bytes load_bytes(std::istream& input, bool may_be_text) {
  std::string bytes;
  std::string chunk(std::size_t{1} << 16U, '\0');
  std::size_t last_ending = 0;  // To within a chunk.
  while (input.read(chunk.data(), std::ssize(chunk)).gcount() > 0) {
    // Growing holds the old buffer and the new one.
    with_host_memory(2.0 * static_cast<double>(bytes.size()),
                     [&] { bytes.append(chunk, 0, static_cast<std::size_t>(input.gcount())); });
    if (chunk.find('\n') != std::string::npos || chunk.find('\r') != std::string::npos)
      last_ending = bytes.size();
    if (may_be_text && !bytes.starts_with(npy_magic) && !is_npz(bytes) && !is_compressed(bytes))
      require_line_fits(bytes.size() - last_ending, 0);
  }
  if (input.bad()) refuse("the input could not be read to its end");
  return share(std::move(bytes));
}

}  // namespace paraxis::detail
