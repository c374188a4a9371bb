#include "matrix_file.hpp"

#include <paraxis/io/write.hpp>
#include <utility>
#include <variant>

#include "job.hpp"
#include "words.hpp"

namespace cli {
namespace {

template <class T>
void write_in_c_order(std::ostream& stream, paraxis::matrix_view<const T, paraxis::host_space> values) {
  paraxis::io::npy_writer<T> writer(stream, values.cols());
  writer.write(values);
  writer.finish();
}

}  // namespace

matrix_file::matrix_file(std::string flag, const std::optional<std::string>& path) : flag_(std::move(flag)) {
  if (!path) return;
  is_csv_ = has_ending(*path, ".csv");
  if (!is_csv_ && !has_ending(*path, ".npy"))
    refuse(flag_, " takes a name that ends in .csv or .npy, not ", quote(*path));
  file_.emplace(flag_, *path);
}

void matrix_file::require_format_for(const any_matrix& input) const {
  if (is_csv_ && is_complex(input)) refuse(flag_, ": complex numbers need a name that ends in .npy");
}

void matrix_file::write(const std::optional<any_matrix>& values, const std::string& prefix,
                        const std::vector<std::string>& row_names) {
  if (!file_ || !values) return;
  write(*values, numbered(prefix, std::visit([](const auto& x) { return x.view.cols(); }, *values)),
        row_names);
}

void matrix_file::write(const any_matrix& values, const std::vector<std::string>& column_names,
                        const std::vector<std::string>& row_names) {
  if (!file_) return;
  file_->write([&](std::ostream& stream) {
    const auto as_npy = [&](const auto& x) { write_in_c_order(stream, x.view); };
    const auto as_csv = [&](const auto& x) {
      // Without columns there would be no header, and the first row's name would read as one.
      if (x.view.cols() > 0) paraxis::io::write_csv(stream, x.view, column_names, row_names);
    };
    return is_csv_ ? visit_real(as_csv, values) : std::visit(as_npy, values);
  });
}

void matrix_file::write_integers(const std::vector<int>& values, const std::string& name,
                                 const std::vector<std::string>& row_names) {
  if (!file_) return;
  const auto column = paraxis::host_view(values.data(), std::ssize(values), 1, paraxis::column_major);
  file_->write([&](std::ostream& stream) {
    return is_csv_ ? paraxis::io::write_csv(stream, column, {&name, 1}, row_names)
                   : write_in_c_order(stream, column);
  });
}

void matrix_file::write_in_pieces(result_type type, const std::vector<std::string>& column_names,
                                  bool has_row_names, const row_producer& produce) {
  if (!file_) return produce([](const row_results&, const std::vector<std::string>&) {});
  const result_format format{type, column_names, has_row_names, is_csv_};
  if (!job::is_first()) return send_pieces(format, produce);
  output_file& file = *file_;
  file.write([&](std::ostream& stream) { write_pieces(stream, format, produce, [&] { file.check(); }); });
}

void matrix_file::commit() {
  if (file_) file_->commit();
}

}  // namespace cli
