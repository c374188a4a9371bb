#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <paraxis/core/random.hpp>
#include <paraxis/io/read.hpp>
#include <stdexcept>

#include "families.hpp"
#include "machine.hpp"
#include "memory.hpp"
#include "words.hpp"

namespace paraxis::bench::csv_family {
namespace {

constexpr schedule long_runs{.warm_up_runs = 0, .warm_up_seconds = 0, .timed_runs = 3};

struct file_form {
  const char* name;
  std::size_t bytes;
  index_t cols;
  bool is_export;  ///< With quoted row names, a category and three decimals, as a spreadsheet has.

  [[nodiscard]] double value(index_t row, index_t col) const {
    const double drawn = detail::signed_uniform(1, row * cols + col) + 0.5;
    return is_export ? std::round(drawn * 1e5) / 1e3 : drawn;
  }
};

/// Returns the file's path.
std::string write_file(const peer_process& python, const file_form& form, index_t& rows) {
  std::string text = form.is_export ? "name,kind," : "";
  text.reserve(form.bytes + 10'000);
  for (index_t col = 1; col <= form.cols; ++col) text += concat('v', col, col < form.cols ? ',' : '\n');
  std::array<char, 32> digits{};
  for (rows = 0; text.size() < form.bytes; ++rows) {
    if (form.is_export)
      text += "\"item " + std::to_string(rows) + (rows % 3 == 0 ? "\",north," : "\",south,");
    for (index_t col = 0; col < form.cols; ++col) {
      text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), form.value(rows, col)).ptr);
      text += col + 1 < form.cols ? ',' : '\n';
    }
  }
  return python.share(std::span<const char>(text));
}

/// Every number must have come back to the bit.
double checked_sum(const io::table& table, const file_form& form, index_t rows) {
  const auto x = table.numbers<double>().view;
  if (x.rows() != rows || x.cols() != form.cols) throw std::runtime_error("wrong answer: the shape differs");
  double sum = 0;
  for (index_t row = 0; row < rows; ++row) {
    for (index_t col = 0; col < form.cols; ++col) {
      if (x(row, col) != form.value(row, col)) throw std::runtime_error(concat("wrong answer in row ", row));
      sum += x(row, col);
    }
  }
  return sum;
}

outcome read_row(const peer_process& python, const file_form& form) {
  index_t rows = 0;
  const std::string path = write_file(python, form, rows);
  std::optional<io::table> table;
  const auto time_on = [&](int threads) {
    return median_seconds([&] { table = io::read_table(path, {.threads = threads}); }, long_runs,
                          [&] { table.reset(); });
  };
  double sum = 0;
  const auto read_and_check = [&] {
    sum = checked_sum(io::read_table(path, {.threads = all_threads()}), form, rows);
  };
  const auto text_bytes = static_cast<double>(form.bytes);
  const auto matrix_bytes = static_cast<double>(rows * form.cols * sizeof(double));
  outcome result{.peak_bytes = peak_bytes_of(place::cpu, read_and_check),
                 .work = {.bytes = text_bytes + matrix_bytes},
                 .target_ratio = 2};
  result.seconds = time_on(all_threads());
  result.conditions.push_back(at_most("memory 1.5 matrices", result.peak_bytes, 1.5 * matrix_bytes));
  if (result.peak_bytes)
    result.notes.push_back(fixed(*result.peak_bytes / matrix_bytes, 2) + " matrices of memory");
  result.notes.push_back("on one thread " + milliseconds(time_on(1)));
  table.reset();

  for (const std::string engine : {"c", "pyarrow"}) {
    try {
      const std::vector<std::string> reply =
          python.ask("tables.read_csv", path, engine, argument_of(long_runs));
      if (reply.size() == 1) {
        result.notes.push_back(reply.front());
      } else {
        result.peers.push_back({"pandas, " + engine + " engine", std::stod(reply.at(0)),
                                std::abs(std::stod(reply.at(1)) / sum - 1), reply.at(2)});
      }
    } catch (const absent_peer& missing) {
      result.absent.emplace_back(missing.what());
    }
  }
  return result;
}

}  // namespace

std::vector<runnable_row> runnable_rows(const run_setup& setup) {
  const std::size_t bytes = setup.is_quick ? 50'000'000 : 1'000'000'000;
  std::vector<runnable_row> rows;
  for (const file_form form :
       {file_form{"doubles", bytes, 100, false}, file_form{"export", bytes, 20, true}}) {
    rows.push_back({concat("csv/cpu/", form.name, setup.is_quick ? "/50MB" : "/1GB"), place::cpu, true,
                    [&python = setup.python, form] { return read_row(python, form); }});
  }
  return rows;
}

}  // namespace paraxis::bench::csv_family
