#include <sys/stat.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <paraxis/io/atomic_file.hpp>
#include <thread>

#include "tables.hpp"

// Files that change while they are in use, and files that we replace.
namespace paraxis::test {
namespace {

namespace fs = std::filesystem;

std::string aligned_array(const std::vector<double>& values) {
  return npy("<f8", detail::concat('(', values.size(), ",)", std::string(4, ' ')), bytes_of(values));
}

TEST_CASE("an array's numbers outlast any change to its file") {
  const scratch_file file(aligned_array({1, 2, 3}));
  const io::table table = io::read_table(file.path);
  fs::resize_file(file.path, 0);
  CHECK(cells_of(table) == grid{{1}, {2}, {3}});
  CHECK(!table.is_mapped());
  CHECK_NOTHROW(table.require_unchanged());
}

TEST_CASE("a mapped array can tell that its file has changed") {
  const scratch_file file(aligned_array({1, 2, 3}));
  const io::table table = io::read_table(file.path, {.map_arrays = true});
  REQUIRE(table.is_mapped());
  CHECK(cells_of(table) == grid{{1}, {2}, {3}});
  CHECK_NOTHROW(table.require_unchanged());
  fs::resize_file(file.path, 0);
  CHECK_REFUSES(table.require_unchanged(), file.path.string());
}

TEST_CASE("text that is emptied or rewritten while it is read gives its numbers or an error") {
  const std::string text = "a,b\n" + repeated("1.5000000000,2.2500000000\n", 200'000);
  const std::string shorter_rows = repeated("3,4\n", static_cast<int>(text.size()) / 4);
  const auto handler = std::signal(SIGBUS, SIG_DFL);
  int refusals = 0;
  for (int delay = 0; delay < 16; ++delay) {
    const scratch_file file(text);
    std::atomic<bool> has_started = false;
    const std::jthread writer([&] {
      while (!has_started) std::this_thread::yield();
      std::this_thread::sleep_for(std::chrono::microseconds(200 * (1 + delay * delay / 4)));
      std::ofstream(file.path) << (delay % 2 == 0 ? "" : shorter_rows);
    });
    try {
      has_started = true;
      const io::table table = io::read_table(file.path, {.threads = 1});
      // On a busy machine the writer may come first.
      CHECK((table.name(0) == "a" ? table.rows() == 200'000 : table.numbers<double>().view(0, 0) == 3));
    } catch (const invalid_input& fault) {
      refusals +=
          std::string(fault.what()).find(file.path.string() + "\" changed") != std::string::npos ? 1 : 0;
    }
  }
  CHECK(refusals > 0);
  CHECK(std::signal(SIGBUS, handler) == SIG_DFL);
}

TEST_CASE("a file that gives its size as 0 is read to its end") {
  if (!fs::exists("/proc/self/statm")) skip("there is no /proc");
  CHECK(io::read_table("/proc/self/statm", {.header = false}).cols() == 7);
}

struct scratch_folder {
  scratch_folder() { fs::create_directory(path); }
  ~scratch_folder() { fs::remove_all(path); }

  const fs::path path = fs::temp_directory_path() / ("paraxis-" + std::to_string(getpid()) + ".folder");
};

void write_whole(const fs::path& path, const std::string& text) {
  io::atomic_file file(path);
  file.stream() << text;
  file.commit();
}

std::string text_in(const fs::path& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

TEST_CASE("an atomic file appears only when it is committed") {
  const scratch_folder folder;
  write_whole(folder.path / "out", "earlier");
  {
    io::atomic_file file(folder.path / "out");
    file.stream() << "later";
    file.sync();
    CHECK(text_in(file.draft()) == "later");
  }
  CHECK(text_in(folder.path / "out") == "earlier");
  CHECK(std::distance(fs::directory_iterator(folder.path), {}) == 1);
}

TEST_CASE("an atomic file follows links to a file that does not exist yet") {
  const scratch_folder folder;
  fs::create_directory(folder.path / "store");
  fs::create_symlink("store/second", folder.path / "first");
  fs::create_symlink("../store/out", folder.path / "store/second");
  write_whole(folder.path / "first", "new");
  CHECK(fs::is_symlink(folder.path / "first"));
  CHECK(text_in(folder.path / "store/out") == "new");

  fs::create_symlink("loop", folder.path / "loop");
  fs::create_symlink("absent/out", folder.path / "astray");
  CHECK_REFUSES(io::atomic_file(folder.path / "loop"), "symbolic links");
  CHECK_REFUSES(io::atomic_file(folder.path / "astray"), "No such file");
  CHECK_REFUSES(io::atomic_file(folder.path / "store"), "not a regular file");
}

TEST_CASE("an atomic file keeps the earlier one's owner") {
  const scratch_folder folder;
  const fs::path path = folder.path / "out";
  write_whole(path, "earlier");
  if (chown(path.c_str(), 1234, 5678) != 0) skip("only root can give a file away");
  chmod(path.c_str(), 0640);
  write_whole(path, "later");
  struct stat now {};
  REQUIRE(stat(path.c_str(), &now) == 0);
  CHECK(std::vector<unsigned>{now.st_uid, now.st_gid, now.st_mode & 0777U} ==
        std::vector{1234U, 5678U, 0640U});
}

}  // namespace
}  // namespace paraxis::test
