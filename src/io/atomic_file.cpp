#include "atomic_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>
#include <utility>

#include "paraxis/core/error.hpp"

namespace paraxis::detail {
namespace {

namespace fs = std::filesystem;

/// Makes a new name last. Not every file system can, and the file is whole either way.
void sync_folder(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

atomic_file::atomic_file(const fs::path& path) : name_(path) {
  std::error_code fault;
  target_ = fs::absolute(path, fault);
  if (!fault) target_ = fs::weakly_canonical(target_, fault);
  if (fault) fail(fault.value());

  struct stat earlier {};
  const bool exists = stat(target_.c_str(), &earlier) == 0;
  if (exists && !S_ISREG(earlier.st_mode))
    throw error(concat("cannot write ", name_, ": it is not a regular file"));
  if (exists && access(target_.c_str(), W_OK) != 0) fail(errno);

  // Not mkstemp, whose permissions could follow the umask only by changing it under other threads.
  const mode_t permissions = exists ? earlier.st_mode & 0777U : 0666U;
  std::random_device random;
  draft_ = target_.parent_path() / concat(".paraxis-", std::hex, random(), random());
  descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
  if (descriptor_ < 0) fail(errno);
  if (exists) fchmod(descriptor_, permissions);
}

atomic_file::~atomic_file() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void atomic_file::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail(errno);
    if (written > 0) bytes.remove_prefix(written);
  }
}

void atomic_file::commit() {
  if (fsync(descriptor_) != 0 || close(std::exchange(descriptor_, -1)) != 0 ||
      std::rename(draft_.c_str(), target_.c_str()) != 0) {
    fail(errno);
  }
  draft_.clear();
  sync_folder(target_.parent_path());
}

void atomic_file::fail(int cause) const {
  throw error(concat("cannot write ", name_, ": ", std::generic_category().message(cause)));
}

}  // namespace paraxis::detail
