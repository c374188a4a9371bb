#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <paraxis/core/random.hpp>
#include <paraxis/io/read.hpp>
#include <stdexcept>

#include "comparison.hpp"
#include "families.hpp"
#include "machine.hpp"
#include "report.hpp"

namespace paraxis::bench::csv_family {
namespace {

using detail::concat;

constexpr std::size_t file_bytes = 1'000'000'000;
constexpr schedule long_runs{.warm_up_runs = 0, .warm_up_seconds = 0, .timed_runs = 3};

struct file_form {
  const char* name;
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
  text.reserve(file_bytes + 10'000);
  for (index_t col = 1; col <= form.cols; ++col) text += concat('v', col, col < form.cols ? ',' : '\n');
  std::array<char, 32> digits{};
  for (rows = 0; text.size() < file_bytes; ++rows) {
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
  const double memory =
      fresh_peak_bytes(read_and_check).value_or(0) / static_cast<double>(rows * form.cols * sizeof(double));
  comparison result{.seconds = time_on(all_threads()), .target = "2x, 1.5x"};
  result.gb_per_second = file_bytes / result.seconds / 1e9;
  result.notes = concat("memory ", memory > 0 ? fixed(memory, 2) + "x the matrix" : "unknown",
                        "; on one thread ", fixed(1e3 * time_on(1), 0), " ms");

  const std::vector<std::string> reply = python.ask("tables.read_csv", path, argument_of(long_runs));
  if (reply.empty()) {
    result.notes += "; pandas is absent";
  } else {
    const peer_run peer{std::stod(reply.at(0)), std::abs(std::stod(reply.at(1)) / sum - 1), reply.at(2)};
    result.peer = peer;
    result.verdict = yes_or_no(peer.seconds >= 2 * result.seconds && memory > 0 && memory <= 1.5);
    result.notes += reply.size() > 3 ? reply[3] : "";
  }
  return outcome_of(result);
}

}  // namespace

std::vector<runnable_row> runnable_rows(const peer_process& python) {
  std::vector<runnable_row> rows;
  for (const file_form form : {file_form{"doubles", 100, false}, file_form{"export", 20, true}})
    rows.push_back(
        {concat("csv/cpu/", form.name, "/1GB"), false, [&python, form] { return read_row(python, form); }});
  return rows;
}

}  // namespace paraxis::bench::csv_family
