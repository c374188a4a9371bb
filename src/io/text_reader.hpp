#pragma once

#include <set>

#include "piece_reader.hpp"
#include "text_file.hpp"
#include "totals.hpp"

namespace paraxis::detail {

/// Hands out one part of a text file, and checks on the way what the head could only suggest.
class text_reader final : public piece_reader {
 public:
  text_reader(std::shared_ptr<const text_file> file, index_t part, index_t parts);

  [[nodiscard]] std::shared_ptr<const table_data> head() const override {
    return {file_, &file_->parser.head.data};
  }
  [[nodiscard]] std::optional<index_t> expected_rows() const override;
  [[nodiscard]] note_list notes() const override;
  std::optional<table_data> next() override;
  [[nodiscard]] bool has_skipped_rows() const override { return census_ && census_->empty_rows_within > 0; }
  [[nodiscard]] bool needs_survey() const override;
  void ignore(index_t column) override { is_ignored_[column] = true; }

 private:
  void restart() override {
    needs_survey_ = needs_survey();
    pass_.reset();
  }
  [[nodiscard]] bool starts_file() const { return range_.begin == file_->body_start; }
  [[nodiscard]] bool ends_file() const { return range_.end == byte_range::file_end; }

  void check_kinds(const row_census& seen, const table_data& piece) const;
  void finish_pass(const row_census& seen, table_data& last);
  [[nodiscard]] io::column_kind kind_in(const row_census& rows, std::size_t column) const {
    return file_->parser.traits[column].kind(rows.tallies[column], rows.rows);
  }
  std::vector<row_place> find_totals(const table_data& piece, bool is_last);
  [[nodiscard]] bool may_hold_total() const;

  std::shared_ptr<const text_file> file_;
  byte_range range_;
  index_t parts_;
  piece_origin origin_;
  std::vector<bool> is_ignored_;
  std::optional<row_census> census_;                   ///< Once a pass has ended.
  std::optional<std::vector<row_place>> file_totals_;  ///< Once the whole file has been searched.
  std::set<index_t> marked_;  ///< The totals that were known before their piece was handed out.

  bool needs_survey_ = false;  ///< By an earlier pass.
  std::optional<text_pass> pass_;
  std::optional<table_data> ahead_;  ///< Without one, the piece at hand is the last.
  total_finder totals_;
};

}  // namespace paraxis::detail
