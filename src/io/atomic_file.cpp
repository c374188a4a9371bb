#include "paraxis/io/atomic_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <cerrno>
#include <cstdio>
#include <random>
#include <string>
#include <system_error>
#include <utility>

#include "text.hpp"

namespace paraxis::io {
namespace {

namespace fs = std::filesystem;

/// `weakly_canonical` stops at a link whose file does not exist yet. The links are known to end.
fs::path resolved(fs::path path, std::error_code& fault) {
  for (std::error_code no_link; fs::is_symlink(path, no_link) && !fault;)
    path = path.parent_path() / fs::read_symlink(path, fault);
  if (!fault) path = fs::absolute(path, fault);
  return fault ? path : fs::weakly_canonical(path, fault);
}

/// With an access list, the group's bits are only its mask, and would give the group too much without it.
void copy_access_list([[maybe_unused]] const fs::path& from, [[maybe_unused]] int to) {
#ifdef __linux__
  constexpr const char* name = "system.posix_acl_access";
  std::string list(std::size_t{1} << 16U, '\0');
  const ssize_t size = getxattr(from.c_str(), name, list.data(), list.size());
  size > 0 ? fsetxattr(to, name, list.data(), size, 0) : fremovexattr(to, name);
#endif
}

/// Only root may give a file away, and not every file system has permissions, so these may fail.
void take_over_access(const fs::path& target, const struct stat& earlier, int draft) {
  const bool keeps_group = fchown(draft, earlier.st_uid, earlier.st_gid) == 0 ||
                           fchown(draft, static_cast<uid_t>(-1), earlier.st_gid) == 0;
  copy_access_list(target, draft);
  const mode_t mode = earlier.st_mode & 0777U;
  // Another group gets no more than everyone had.
  fchmod(draft, keeps_group ? mode : mode & (0707U | (mode << 3U)));
}

/// Makes a new name last. Not every file system can, and the file is whole either way.
void sync_folder(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

atomic_file::atomic_file(const fs::path& path) : name_(path) {
  const auto refuse = [&](int cause) {
    detail::refuse("cannot write ", name_, ": ", std::generic_category().message(cause));
  };
  // The system follows the links first, since it refuses a loop, or a stranger's link in a shared folder.
  struct stat earlier {};
  const bool exists = stat(path.c_str(), &earlier) == 0;
  if (!exists && errno != ENOENT) refuse(errno);
  std::error_code fault;
  target_ = resolved(path, fault);
  if (fault) refuse(fault.value());
  if (exists ? !S_ISREG(earlier.st_mode) : !target_.has_filename())
    detail::refuse("cannot write ", name_, ": it is not a regular file");
  if (exists && access(target_.c_str(), W_OK) != 0) refuse(errno);

  // Not mkstemp, whose permissions could follow the umask only by changing it under other threads.
  std::random_device random;
  draft_ = target_.parent_path() / detail::concat(".paraxis-", std::hex, random(), random());
  descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600U : 0666U);
  if (descriptor_ < 0) refuse(errno);
  stream_.open(draft_, std::ios::binary);
  if (exists) take_over_access(target_, earlier, descriptor_);
}

atomic_file::~atomic_file() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!is_committed_) unlink(draft_.c_str());
}

void atomic_file::check() const {
  if (!stream_) fail();
}

void atomic_file::sync() {
  if (stream_.is_open()) stream_.close();
  check();
  if (descriptor_ < 0 || (fsync(descriptor_) == 0 && close(std::exchange(descriptor_, -1)) == 0)) return;
  stream_.setstate(std::ios::badbit);  // A second fsync would succeed, with the data lost.
  fail();
}

void atomic_file::commit() {
  sync();
  if (std::rename(draft_.c_str(), target_.c_str()) != 0) fail();
  is_committed_ = true;
  sync_folder(target_.parent_path());
}

void atomic_file::fail() const {
  const int cause = errno != 0 ? errno : EIO;
  throw error(detail::concat("cannot write ", name_, ": ", std::generic_category().message(cause)));
}

}  // namespace paraxis::io
