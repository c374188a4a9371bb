#include "npz.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "npy.hpp"
#include "pieces.hpp"
#include "size_limits.hpp"

namespace paraxis::detail {
namespace {

/// One of the archive's arrays. Each opens the archive for itself, so that threads can unpack them together.
class npz_member {
 public:
  npz_member(std::string_view file, const std::string& name)
      : name_(concat("the archive's ", name, ".npy")), bytes_(zip_archive(file).unpack(name + ".npy")) {
    if (!bytes_.view.starts_with(npy_magic)) refuse(name_, " is not a NumPy array");
    array_ = parse_any_npy_header(bytes_.view);
  }

  [[nodiscard]] const npy_array& array() const { return array_; }

  /// A string of bytes, or of UTF-32.
  [[nodiscard]] std::string text() const {
    std::string letters(array_.data.substr(0, 64));
    std::erase(letters, '\0');
    return letters;
  }

  template <class T>
  [[nodiscard]] std::vector<T> values() const {
    if (array_.type.starts_with('c'))
      refuse("complex sparse matrices are not supported; save the matrix as a dense .npy array");
    return converted<T>([](double value) { return static_cast<T>(value); });
  }

  /// Each is from 0 and below `limit`.
  template <class Index>
  [[nodiscard]] std::vector<Index> indices(index_t limit) const {
    if (!array_.type.starts_with('i') && !array_.type.starts_with('u')) refuse(name_, " must hold integers");
    index_t place = 0;
    return converted<Index>([&](double value) {
      if (value < 0 || value >= static_cast<double>(limit)) {
        refuse("element ", place, " of ", name_, " is ", static_cast<index_t>(std::min(value, 0x1p62)),
               ", and not from 0 to ", limit - 1);
      }
      ++place;
      return static_cast<Index>(value);
    });
  }

 private:
  template <class T, class Convert>
  [[nodiscard]] std::vector<T> converted(Convert convert) const {
    const partition runs{npy_elements(array_), 1 << 14};
    std::vector<T> all =
        with_host_memory(bytes_of<T>(runs.total, 1), [&] { return std::vector<T>(runs.total); });
    for (index_t run = 0; run < runs.count(); ++run) {
      std::ranges::transform(npy_doubles(array_, runs.first(run), runs.size(run)),
                             all.begin() + runs.first(run), convert);
    }
    return all;
  }

  std::string name_;
  shared_bytes bytes_;
  npy_array array_;
};

class scipy_archive {
 public:
  scipy_archive(std::string_view file, int threads)
      : file_(file), threads_(threads), names_(zip_archive(file).names()) {
    if (!has("format") || !has("shape")) {
      refuse("this .npz is NumPy's archive of ", count_of(names_.size(), "array"),
             names_.empty() ? "" : ", such as " + excerpt(names_.front()),
             ", and not a sparse matrix from SciPy's save_npz; save the one that you want as .npy");
    }
    format_ = member("format").text();
    if (format_ != "csr" && format_ != "csc" && format_ != "coo") {
      refuse("the sparse format ", excerpt(format_),
             " is not supported; save the matrix after .tocsr(), .tocsc() or .tocoo()");
    }
    const auto shape = member("shape").indices<index_t>(index_t{1} << 62);
    if (shape.size() != 2)
      refuse("the sparse array has ", count_of(shape.size(), "dimension"), "; a table has 2");
    rows_ = shape[0];
    cols_ = shape[1];
    require_indexable(rows_, cols_);
  }

  [[nodiscard]] table_data read() {
    const std::vector<std::function<void()>> tasks{[&] { read_values(); }, [&] { read_indices(); }};
    share_tasks(std::ssize(tasks), file_.size() > 1U << 17U ? threads_ : 1,
                [&](index_t task) { tasks[task](); });
    return {.values = std::visit([&](auto& values) { return matrix_of(std::move(values)); }, values_),
            .notes = notes_};
  }

 private:
  [[nodiscard]] bool has(const std::string& name) const {
    return std::ranges::count(names_, name + ".npy") > 0;
  }
  [[nodiscard]] npz_member member(const std::string& name) const { return {file_, name}; }

  void read_values() {
    const npz_member data = member("data");
    const std::string& type = data.array().type;
    is_boolean_ = type == "b1";
    if (type == "f4" || type == "f2") {
      values_ = data.values<float>();
      return;
    }
    const auto& values = values_.emplace<std::vector<double>>(data.values<double>());
    if (type != "f8" && std::ranges::any_of(values, [](double value) { return std::abs(value) >= 0x1p53; }))
      notes_.push_back(rounded_integers_note());
  }

  void read_indices() {
    if (format_ != "coo") {
      indices_ = member("indices").indices<std::int32_t>(format_ == "csr" ? cols_ : rows_);
    } else if (has("coords")) {
      read_coordinates();
    } else {
      row_indices_ = member("row").indices<std::int32_t>(rows_);
      indices_ = member("col").indices<std::int32_t>(cols_);
    }
  }

  /// The rows' indices, and then the columns'.
  void read_coordinates() {
    const npz_member coords = member("coords");
    row_indices_ = coords.indices<std::int32_t>(std::max(rows_, cols_));
    const index_t entries = std::ssize(row_indices_) / 2;
    indices_.assign(row_indices_.begin() + entries, row_indices_.end());
    row_indices_.resize(entries);
    const auto reaches = [](const auto& indices, index_t count) {
      return std::ranges::any_of(indices, [=](index_t index) { return index >= count; });
    };
    if (coords.array().shape != std::vector<index_t>{2, entries} || coords.array().order != row_major ||
        reaches(row_indices_, rows_) || reaches(indices_, cols_))
      refuse("the archive's coords.npy is not two rows of indices into ", rows_, " x ", cols_);
  }

  template <class T>
  decltype(table_data::values) matrix_of(std::vector<T> values) {
    const index_t entries = std::ssize(values);
    if (std::ssize(indices_) != entries || (format_ == "coo" && std::ssize(row_indices_) != entries))
      refuse("the archive has ", count_of(entries, "value"), ", and another number of indices");
    require_sparse_shape(rows_, cols_, entries);
    if (format_ == "coo") {
      return shared(compress_entries<T>(rows_, cols_, [&](auto use) {
        for (index_t i = 0; i < entries; ++i) use(row_indices_[i], indices_[i], values[i]);
      }));
    }
    const bool by_rows = format_ == "csr";
    compressed_rows<T> lines{by_rows ? cols_ : rows_, read_offsets(by_rows ? rows_ : cols_, entries),
                             std::move(indices_), std::move(values)};
    const io::shared_sparse<T> matrix = shared(std::move(lines));
    return by_rows ? matrix : transposed(matrix);
  }

  /// To SciPy, true and true make true.
  template <class T>
  [[nodiscard]] io::shared_sparse<T> shared(compressed_rows<T> lines) const {
    if (is_boolean_) {
      lines.sort_and_sum();
      for (T& value : lines.values) value = std::min(value, T{1});
    }
    return share_sparse(std::move(lines));
  }

  [[nodiscard]] std::vector<index_t> read_offsets(index_t lines, index_t entries) const {
    std::vector<index_t> offsets = member("indptr").indices<index_t>(entries + 1);
    if (std::ssize(offsets) != lines + 1 || offsets.front() != 0 || offsets.back() != entries ||
        !std::ranges::is_sorted(offsets))
      refuse("the archive's indptr.npy must be ", lines + 1, " offsets that rise from 0 to ", entries);
    return offsets;
  }

  std::string_view file_;
  int threads_;
  std::vector<std::string> names_;
  std::string format_;
  index_t rows_ = 0;
  index_t cols_ = 0;
  bool is_boolean_ = false;

  std::variant<std::vector<float>, std::vector<double>> values_;
  std::vector<std::int32_t> indices_;      ///< Along the lines, which for COO are the rows.
  std::vector<std::int32_t> row_indices_;  ///< Only for COO.
  note_list notes_;
};

}  // namespace

table_data read_npz(std::string_view file, int threads) {
  return scipy_archive(file, threads).read();
}

}  // namespace paraxis::detail
