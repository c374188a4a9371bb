#pragma once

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
  std::vector<index_t> find_totals(const table_data& piece, bool is_last);

  std::shared_ptr<const text_file> file_;
  byte_range range_;
  std::string part_name_;
  piece_origin origin_;
  std::vector<bool> is_ignored_;
  std::optional<row_census> census_;                 ///< Once a pass has ended.
  std::optional<std::vector<index_t>> file_totals_;  ///< Once a part has had to look at the others.

  bool needs_survey_ = false;  ///< By an earlier pass.
  std::optional<text_pass> pass_;
  std::optional<table_data> ahead_;  ///< Without one, the piece at hand is the last.
  total_finder totals_;
};

}  // namespace paraxis::detail
