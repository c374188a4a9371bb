#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <paraxis/io/table_reader.hpp>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "console.hpp"
#include "dataset.hpp"
#include "name_list.hpp"

namespace cli {

/// What one rank met in a pass.
struct pass_tally {
  bool has_ended = false;
  index_t rows = 0;
  bool has_gaps = false;  ///< In the rows' numbers, where empty ones were skipped.
  row_changes changes{};
  std::vector<std::string> notes{};
};

/// How many a fit makes.
enum class passes { few, many };

using any_source = std::variant<paraxis::row_source<float>, paraxis::row_source<double>>;

/// This rank's part of a table, read anew for each pass, with the selecting flags applied to each piece.
/// Unless they say otherwise, all ranks call its functions together.
class table_stream {
 public:
  /// Makes any passes that `--drop-rows` and `--missing mean` need first. `input` is kept alive.
  table_stream(paraxis::io::table_reader reader, table_settings settings, std::shared_ptr<const void> input);

  /// The columns, with no values. Its count of rows is that of all ranks, once a pass has ended.
  [[nodiscard]] const dataset& outline() const { return outline_; }
  /// Under `--missing mean`, what stands in for each variable's missing cells.
  [[nodiscard]] const std::vector<double>& means() const { return means_; }

  using entry_refusal = std::function<void(const dataset&, const paraxis::invalid_entry&)>;

  /// Lets the library make its passes, in `work(source, progress)`. Its `invalid_entry` goes to `refuse`,
  /// with the piece that holds it.
  template <class Work>
  auto fit(passes count, Work work, const entry_refusal& refuse = {}) {
    std::invoke_result_t<Work, paraxis::row_source<double>, paraxis::progress_callback> result;
    const auto use = [&](const any_source& source) {
      progress_line line = progress();
      result = std::visit([&](const auto& rows) { return work(rows, line.callback()); }, source);
    };
    lend_source(count, use, refuse);
    return result;
  }

  /// One pass, over the pieces that have rows left.
  void for_each(std::string_view stage, const std::function<void(const dataset&)>& visit);

  /// Whether results name their rows: by the table's names, or by their numbers if some were left out.
  /// Before the first pass, it may take one to tell.
  [[nodiscard]] bool labels_rows();

 private:
  [[nodiscard]] progress_line progress() const;
  void lend_source(passes count, const std::function<void(const any_source&)>& work,
                   const entry_refusal& refuse);
  void start_pass();
  [[nodiscard]] selection select(const paraxis::io::table& piece) const;
  dataset take(const paraxis::io::table& piece);
  void end_pass();
  void report();
  void walk(std::string_view stage, const std::function<void(const paraxis::io::table&)>& visit);

  void find_dropped_rows();
  void find_means();
  [[nodiscard]] bool takes_table_as_it_is() const;
  template <class T>
  paraxis::row_source<T> plain_source();
  template <class T>
  paraxis::row_source<T> source();
  void refuse_row(index_t row, const std::function<void(const dataset&, index_t)>& refuse);

  std::shared_ptr<const void> input_;
  paraxis::io::table_reader reader_;
  table_settings settings_;
  dataset outline_;
  std::vector<index_range> dropped_rows_;
  std::vector<double> means_;
  std::vector<std::string> notes_;  ///< The reader's, as far as they have been printed.

  std::atomic<index_t> rows_read_ = 0;  ///< In this pass, and perhaps by another thread.
  pass_tally pass_;
  pass_tally first_pass_;
  std::optional<bool> lost_rows_;  ///< On any rank; set once the changes have been reported.
};

}  // namespace cli
