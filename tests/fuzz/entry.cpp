// What libFuzzer calls. The environment variable PARAXIS_FUZZ picks the reader.

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "fuzz.hpp"

namespace paraxis::fuzz {
namespace {

using checker = void (*)(std::string_view);

checker chosen_checker() {
  const char* const variable = std::getenv("PARAXIS_FUZZ");
  const std::string_view name = variable == nullptr ? "" : variable;
  // The three kinds of table are told apart by content, and differ here only in their seeds.
  if (name == "delimited" || name == "arff" || name == "npy") return check_table;
  if (name == "sparse") return check_sparse_table;
  if (name == "long") return check_long_table;
  if (name == "vecs") return check_vectors;
  if (name == "image") return check_image;
  if (name == "model") return check_model;
  std::cerr << "set PARAXIS_FUZZ to delimited, arff, npy, sparse, vecs, long, image or model\n";
  std::_Exit(EXIT_FAILURE);
}

/// libzstd reserves the window that a frame declares, up to 128 MB, and touches only what it fills. That
/// would pass the limit on allocations, which is there for our own readers.
bool declares_large_window(std::string_view bytes) {
  if (bytes.size() < 6 || !bytes.starts_with("\x28\xb5\x2f\xfd")) return false;
  const auto flags = static_cast<unsigned char>(bytes[4]);
  const bool is_content_size = (flags & 0x20U) != 0;  // Its top two bits give that number's length.
  return is_content_size ? flags >= 0x80 : static_cast<unsigned char>(bytes[5]) >= 0x78;
}

}  // namespace

std::filesystem::path file_holding(std::string_view bytes) {
  static const int descriptor = memfd_create("input", 0);
  if (pwrite(descriptor, bytes.data(), bytes.size(), 0) != std::ssize(bytes) ||
      ftruncate(descriptor, std::ssize(bytes)) != 0) {
    fail("the input cannot be written to a file in memory");
  }
  return detail::concat("/proc/self/fd/", descriptor);
}

void fail(std::string_view finding) {
  std::cerr << "Finding: " << finding << '\n';
  std::abort();
}

}  // namespace paraxis::fuzz

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  if (!paraxis::fuzz::declares_large_window(bytes)) paraxis::fuzz::chosen_checker()(bytes);
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  std::optional<std::size_t> new_size;
  if (paraxis::fuzz::chosen_checker() == paraxis::fuzz::check_model && seed % 4 != 0)
    new_size = paraxis::fuzz::mutate_model({reinterpret_cast<char*>(data), room}, size, seed);
  return new_size ? *new_size : LLVMFuzzerMutate(data, size, room);
}
}
// NOLINTEND(readability-identifier-naming)
