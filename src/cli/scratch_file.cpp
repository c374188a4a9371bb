#include "scratch_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "words.hpp"

namespace cli {
namespace {

std::string temporary_folder() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

[[noreturn]] void fail() {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(),
                          "cannot write a temporary file in " + quote(temporary_folder()) + " (TMPDIR)");
}

}  // namespace

scratch_file::scratch_file() {
  std::string name = temporary_folder() + "/paraxis-XXXXXX";
  descriptor_ = mkstemp(name.data());
  if (descriptor_ < 0) fail();
  stream_.open(name, std::ios::in | std::ios::out | std::ios::binary);
  unlink(name.c_str());
}

scratch_file::~scratch_file() {
  close(descriptor_);
}

void scratch_file::flush() {
  if (!stream_.flush()) fail();
}

}  // namespace cli
