#include "zip_archive.hpp"

#include <zip.h>

#include "paraxis/core/buffer.hpp"
#include "text.hpp"

namespace paraxis::detail {
namespace {

[[noreturn]] void refuse_archive(std::string_view reason) {
  refuse("the archive is damaged or cut short: ", reason);
}

zip_t* open_archive(std::string_view bytes) {
  zip_error_t error{};
  zip_error_init(&error);
  const std::unique_ptr<zip_error_t, void (*)(zip_error_t*)> at_exit(&error, zip_error_fini);
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  if (source == nullptr) throw std::bad_alloc();
  if (zip_t* archive = zip_open_from_source(source, ZIP_RDONLY, &error)) return archive;
  zip_source_free(source);
  refuse_archive(zip_error_code_zip(&error) == ZIP_ER_NOZIP ? "it lacks the directory at its end"
                                                            : zip_error_strerror(&error));
}

}  // namespace

std::string_view first_zip_member(std::string_view top) {
  constexpr std::size_t name_length = 26;
  constexpr std::size_t name_start = 30;
  if (!top.starts_with("PK\3\4") || top.size() < name_start) return {};
  return top.substr(name_start, static_cast<unsigned char>(top[name_length]));
}

zip_archive::zip_archive(std::string_view bytes)
    : size_(bytes.size()), archive_(open_archive(bytes), zip_discard) {}

std::vector<std::string> zip_archive::names() const {
  std::vector<std::string> names;
  for (zip_int64_t member = 0; member < zip_get_num_entries(archive_.get(), 0); ++member) {
    if (const char* name = zip_get_name(archive_.get(), member, 0)) names.emplace_back(name);
  }
  return names;
}

shared_bytes zip_archive::unpack(const std::string& name) const {
  constexpr std::size_t deflates_best_ratio = 1032;
  zip_stat_t member{};
  if (zip_stat(archive_.get(), name.c_str(), 0, &member) != 0) refuse_archive("it has no " + name);
  if (member.size / deflates_best_ratio > size_) refuse_archive(name + " claims more than it can hold");
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen_index(archive_.get(), member.index, 0), zip_fclose);
  if (!file) refuse("cannot unpack the archive's ", name, ": ", zip_strerror(archive_.get()));

  // The checksum is tested at the end, which only a request for more reaches.
  const auto room = static_cast<index_t>(member.size) + 1;
  const auto bytes = std::make_shared<buffer<char>>(host_buffer<char>(1, room));
  index_t filled = 0;
  for (index_t count = 1; count > 0 && filled < room; filled += count) {
    count = zip_fread(file.get(), bytes->data() + filled, std::min(room - filled, index_t{1} << 30));
    if (count < 0) refuse_archive(concat(name, ": ", zip_file_strerror(file.get())));
  }
  if (filled != room - 1) refuse_archive(name + " is not of the size that it claims");
  return {{bytes->data(), member.size}, bytes};
}

}  // namespace paraxis::detail
