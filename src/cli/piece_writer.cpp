#include "piece_writer.hpp"

#include <algorithm>
#include <optional>
#include <paraxis/io/write.hpp>

#include "job.hpp"
#include "scratch_file.hpp"

namespace cli {
namespace {

template <class T>
using result_view = paraxis::matrix_view<const T, paraxis::host_space>;

/// Of nearest centroids, the labels or the distances, whichever are of this type.
template <class T>
result_view<T> view_of(const row_results& results) {
  const auto* nearest = std::get_if<nearest_results>(&results);
  if constexpr (std::same_as<T, int>) {
    if (nearest != nullptr) return nearest->labels.view;
    const auto& labels = std::get<std::vector<int>>(results);
    return {labels.data(), std::ssize(labels), 1, paraxis::row_major};
  } else {
    return std::get<shared_matrix<T>>(nearest != nullptr ? nearest->distances : std::get<any_matrix>(results))
        .view;
  }
}

/// Starts with the file's header.
template <class T>
class table_writer {
 public:
  table_writer(std::ostream& output, const result_format& format)
      : output_(output), cols_(std::ssize(format.headings)) {
    if (!format.is_csv) {
      array_.emplace(output, cols_);
      return;
    }
    if (format.has_row_names) output << ',';
    paraxis::io::write_csv(output, result_view<T>(nullptr, 0, cols_, paraxis::row_major), format.headings);
  }

  [[nodiscard]] index_t row_bytes() const { return cols_ * index_t{sizeof(T)}; }

  void write_all(const row_producer& produce, const std::function<void()>& check) {
    produce([&](const row_results& results, const std::vector<std::string>& names) {
      array_ ? array_->write(view_of<T>(results))
             : paraxis::io::write_csv(output_, view_of<T>(results), {}, names);
      check();
    });
  }

  /// Takes what another writer wrote below its header; of an array, whole rows.
  void append(const std::string& bytes) {
    if (array_) {
      array_->write({reinterpret_cast<const T*>(bytes.data()), std::ssize(bytes) / row_bytes(), cols_,
                     paraxis::row_major});
    } else {
      output_ << bytes;
    }
  }

  void finish() {
    if (array_) array_->finish();
  }

 private:
  std::ostream& output_;
  index_t cols_;
  std::optional<paraxis::io::npy_writer<T>> array_;
};

template <class Work>
void with_writer(std::ostream& output, const result_format& format, Work work) {
  if (format.type == result_type::labels) return work(table_writer<int>(output, format));
  if (format.type == result_type::f32) return work(table_writer<float>(output, format));
  work(table_writer<double>(output, format));
}

}  // namespace

void write_pieces(std::ostream& output, const result_format& format, const row_producer& produce,
                  const std::function<void()>& check) {
  with_writer(output, format, [&](auto writer) {
    writer.write_all(produce, check);
    job::pass_to_first({}, [&](const std::string& bytes) {
      writer.append(bytes);
      check();
    });
    writer.finish();
  });
}

void send_pieces(const result_format& format, const row_producer& produce) {
  scratch_file waiting;
  std::fstream& stream = waiting.stream();
  with_writer(stream, format, [&](auto writer) {
    const std::streampos below_header = stream.tellp();
    writer.write_all(produce, [&] { waiting.flush(); });
    stream.seekg(below_header);
    const index_t size = std::max<index_t>((1 << 20) / writer.row_bytes(), 1) * writer.row_bytes();
    const auto give = [&] {
      std::string bytes(size, '\0');
      bytes.resize(stream.read(bytes.data(), size).gcount());
      if (stream.bad()) throw paraxis::error("a temporary file could not be read back");
      return bytes;
    };
    job::pass_to_first(give, {});
  });
}

}  // namespace cli
