#include "spool.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <system_error>

#include "scratch_file.hpp"
#include "words.hpp"

namespace cli {
namespace {

template <class T>
class spool {
 public:
  explicit spool(paraxis::row_source<T> source) : source_(std::move(source)) {}

  void rewind() {
    next_ = 0;
    if (is_whole_) return;
    source_.rewind();
    try {
      files_.emplace();
    } catch (const std::system_error&) {
      files_.reset();
    }
  }

  index_t read(const paraxis::row_buffer<T>& room) {
    const index_t rows = is_whole_ ? std::min(room.rows.rows(), rows_ - next_) : source_.read(room);
    if (files_) {
      transfer(files_->values, room.rows.data(), source_.cols, rows);
      if (source_.has_weights) transfer(files_->weights, room.weights.data(), 1, rows);
    }
    next_ += rows;
    if (rows == 0 && files_ && !is_whole_) {
      is_whole_ = files_->values.stream().flush() && files_->weights.stream().flush();
      rows_ = next_;
    }
    return rows;
  }

 private:
  struct files {
    scratch_file values;
    scratch_file weights;
  };

  template <class Number>
  void transfer(scratch_file& file, Number* numbers, index_t cols, index_t rows) const {
    auto* bytes = reinterpret_cast<char*>(numbers);
    const index_t row_bytes = cols * index_t{sizeof(Number)};
    if (!is_whole_) {
      file.stream().write(bytes, rows * row_bytes);
    } else if (!file.stream().seekg(next_ * row_bytes).read(bytes, rows * row_bytes)) {
      throw paraxis::error("a temporary file could not be read back");
    }
  }

  paraxis::row_source<T> source_;
  std::optional<files> files_ = std::nullopt;
  bool is_whole_ = false;
  index_t rows_ = 0;
  index_t next_ = 0;
};

}  // namespace

template <class T>
paraxis::row_source<T> spooled(paraxis::row_source<T> source) {
  const auto kept = std::make_shared<spool<T>>(source);
  source.read = [kept](const paraxis::row_buffer<T>& room) { return kept->read(room); };
  source.rewind = [kept] { kept->rewind(); };
  return source;
}

template paraxis::row_source<float> spooled(paraxis::row_source<float>);
template paraxis::row_source<double> spooled(paraxis::row_source<double>);

}  // namespace cli
