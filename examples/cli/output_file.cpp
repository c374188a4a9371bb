#include "output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "interrupts.hpp"
#include "job.hpp"
#include "words.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

/// The earlier file's, or else what a new one would get.
mode_t permissions_for(const fs::path& target) {
  struct stat earlier {};
  if (stat(target.c_str(), &earlier) == 0) return earlier.st_mode & 0777U;
  const mode_t mask = umask(0);
  umask(mask);
  return 0666U & ~mask;
}

}  // namespace

output_file::output_file(const std::string& flag, const std::string& path, const std::string& input)
    : name_(path) {
  const auto refuse_path = [&](const std::string& why) {
    refuse(flag, ": cannot write ", quote(path), ": ", why);
  };
  std::error_code fault;
  target_ = fs::weakly_canonical(fs::absolute(path), fault);  // A link is written through, not replaced.
  if (fault) refuse_path(fault.message());
  if (!job::is_first()) return;
  if (fs::equivalent(input == "-" ? "/dev/stdin" : input, target_, fault))
    refuse_path("it is the input file");
  if (fs::exists(target_, fault)) {
    if (!fs::is_regular_file(target_)) refuse_path("it is not a regular file");
    if (access(target_.c_str(), W_OK) != 0) refuse_path(std::generic_category().message(errno));
  }

  draft_ = target_.parent_path() / ".paraxis-XXXXXX";
  const int descriptor = mkstemp(draft_.data());
  if (descriptor < 0) refuse_path(std::generic_category().message(errno));
  remove_if_interrupted(draft_.c_str());
  close(descriptor);
}

output_file::~output_file() {
  if (!job::is_first()) return;
  if (!committed_) unlink(draft_.c_str());
  forget_removal(draft_.c_str());
}

void output_file::write(const std::function<void(std::ostream&)>& contents) {
  if (!job::is_first()) return;
  std::ofstream stream(draft_, std::ios::binary);
  contents(stream);
  stream.close();
  if (!stream) fail();
}

void output_file::sync() const {
  if (!job::is_first()) return;
  const int descriptor = open(draft_.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0 || fsync(descriptor) != 0) fail();
  close(descriptor);
}

void output_file::commit() {
  if (!job::is_first()) return;
  chmod(draft_.c_str(), permissions_for(target_));  // Not every file system has permissions.
  if (std::rename(draft_.c_str(), target_.c_str()) != 0) fail();
  committed_ = true;
}

void output_file::fail() const {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), "cannot write " + quote(name_));
}

}  // namespace cli
