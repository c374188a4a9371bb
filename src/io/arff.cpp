#include "arff.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <utility>

#include "arff_header.hpp"
#include "arff_line.hpp"
#include "distinct.hpp"
#include "paraxis/core/memory.hpp"

namespace paraxis::detail {
namespace {

using io::column_kind;

struct row_counts {
  index_t all = 0;
  index_t sparse = 0;
};

row_counts count_rows(line_cursor cursor, index_t most) {
  row_counts rows;
  for (arff_line line; rows.all < most && line.read(cursor); ++rows.all) rows.sparse += line.at('{') ? 1 : 0;
  return rows;
}

/// The text that `{}` stands for. A few such bytes in a file can take any amount of memory.
index_t implied_text_bytes(const std::vector<arff_attribute>& attributes) {
  index_t bytes = 0;
  for (const arff_attribute& attribute : attributes) bytes += std::ssize(attribute.first_value);
  return bytes;
}

/// The lines after `@data`, stored as their attributes declare.
class row_reader {
 public:
  row_reader(const std::vector<arff_attribute>& attributes, line_cursor cursor, index_t most_rows)
      : attributes_(attributes),
        cursor_(cursor),
        columns_(attributes_.size()),
        missing_(attributes_.size()),
        given_in_(attributes_.size(), -1),
        has_rounded_(attributes_.size()) {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      columns_[i].name = attributes_[i].name;
      columns_[i].kind = is_numeric(i) ? column_kind::numeric : column_kind::category;
      if (is_numeric(i)) columns_[i].slot = numeric_columns_++;
      if (!is_numeric(i)) text_columns_.push_back(i);
    }
    const row_counts rows = count_rows(cursor, most_rows);
    if (rows.sparse > 0) sparse_ = {numeric_columns_};
    const index_t dense_columns = sparse_ ? 0 : numeric_columns_;
    // A cell of text takes as much as a number, besides its characters.
    const double bytes = bytes_of<double>(rows.all, dense_columns + std::ssize(text_columns_)) +
                         bytes_of<char>(rows.sparse, implied_text_bytes(attributes_));
    with_host_memory(bytes, [&] {
      values_.reserve(static_cast<std::size_t>(rows.all * dense_columns));
      while (lines_.size() < most_rows && line_.read(cursor_)) read_row();
    });
  }

  /// Empty columns and row names are told from these rows.
  text_rows judge() && {
    if (lines_.empty()) refuse("the ARFF file has no rows after @data");
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (!has_value(i)) set_kind(i, column_kind::empty);
    }
    choose_row_names();
    return finish();
  }

  text_rows store_as(const std::vector<column_kind>& kinds) && {
    for (std::size_t i = 0; i < kinds.size(); ++i) set_kind(i, kinds[i]);
    return finish();
  }

 private:
  [[nodiscard]] bool is_numeric(std::size_t column) const {
    return attributes_[column].type == arff_type::numeric;
  }

  [[nodiscard]] bool has_value(std::size_t column) const { return missing_[column] < lines_.size(); }

  [[nodiscard]] std::string locate(std::size_t column) const {
    return concat("line ", line_.number(), ", column ", excerpt(attributes_[column].name));
  }

  void read_row() {
    if (line_.take('{')) {
      read_sparse_cells();
    } else {
      read_dense_cells();
    }
    if (line_.take('{')) read_weight();
    if (!line_.ended()) refuse(line_.describe(), " has a stray brace, or values after its closing one");
    if (sparse_) sparse_->end_row();
    lines_.push_back(line_.number());
    numbers_.push_back(lines_.size());
  }

  /// Counts before it stores, since a value too many or too few explains any misfit after it.
  void read_dense_cells() {
    cells_.clear();
    quoted_.clear();
    for (bool comma = false; line_.at_word() || line_.at(',') || (comma && cells_.size() < columns_.size());
         comma = line_.take(',')) {
      const arff_word word = take_value(cells_.size());
      cells_.push_back(word.text);
      quoted_.push_back(word.quoted);
    }
    if (cells_.size() < columns_.size()) {
      refuse(line_.describe(), " has ", count_of(cells_.size(), "value"), " for ", columns_.size(),
             " attributes, and ends before column ", excerpt(attributes_[cells_.size()].name),
             "; write ? for a missing value");
    }
    if (cells_.size() > columns_.size()) {
      refuse(line_.describe(), " has ", cells_.size(), " values for ", count_of(columns_.size(), "attribute"),
             "; the decimal mark is a point, and a value that holds spaces or commas needs quotes");
    }
    for (std::size_t i = 0; i < columns_.size(); ++i) store({cells_[i], quoted_[i]}, i);
  }

  /// A nominal value needs no quotes around its spaces.
  arff_word take_value(std::size_t column) {
    const bool is_listed = column < attributes_.size() && attributes_[column].type == arff_type::nominal &&
                           attributes_[column].values.contains(line_.phrase());
    return is_listed && !line_.phrase().empty() ? arff_word{line_.take_phrase()} : line_.take_word();
  }

  void read_sparse_cells() {
    const index_t row = lines_.size();
    while (!line_.take('}')) {
      const std::size_t column = take_index();
      if (given_in_[column] == row) refuse(locate(column), ": the sparse row gives it twice");
      if (!line_.at_word()) refuse(locate(column), ": the sparse row has its index but no value");
      given_in_[column] = row;
      store(take_value(column), column);
      line_.take(',');
    }
    line_.take(',');
    for (const std::size_t i : text_columns_) {
      if (given_in_[i] != row) store_text({attributes_[i].first_value, true}, i);
    }
  }

  std::size_t take_index() {
    if (line_.ended()) refuse(line_.describe(), " opens a sparse row that does not end with }");
    const std::string_view word = line_.take_word().text;
    std::size_t index = columns_.size();
    if (all_digits(word)) std::from_chars(word.data(), word.data() + word.size(), index);
    if (index >= columns_.size()) {
      refuse("line ", line_.number(), ": ", excerpt(word), " is not an attribute's index, from 0 to ",
             columns_.size() - 1);
    }
    return index;
  }

  void read_weight() {
    if (parse_number(line_.take_word().text, {}) == 1.0 && line_.take('}')) return;
    refuse(line_.describe(), " ends in braces: instance weights are not supported; make them a numeric ",
           "attribute, and pass ", hint_kind::weights);
  }

  void store(arff_word word, std::size_t column) {
    if (is_numeric(column)) {
      store_number(trim(word.text), column);
    } else {
      store_text(word, column);
    }
  }

  void store_number(std::string_view cell, std::size_t column) {
    const std::optional<double> value = parse_number(cell, {});
    const double number = value.value_or(std::numeric_limits<double>::quiet_NaN());
    sparse_ ? sparse_->push_back(columns_[column].slot, number) : values_.push_back(number);
    if (!value && is_missing(cell)) {
      ++missing_[column];
      return;
    }
    if (value && is_rounded_integer(cell, *value)) has_rounded_[column] = true;
    if (!value) bad_cells_.push_back({lines_.size(), static_cast<index_t>(column), std::string(cell)});
  }

  /// In quotes, a question mark is a value like any other, where the attribute allows it.
  void store_text(arff_word word, std::size_t column) {
    const arff_attribute& attribute = attributes_[column];
    const bool allowed = attribute.type == arff_type::text || attribute.values.contains(word.text);
    const bool missing = word.text.empty() || (word.text == "?" && !(word.quoted && allowed));
    if (!missing && !allowed) {
      refuse(locate(column), ": ", excerpt(word.text), " is not among the values that its @attribute lists");
    }
    columns_[column].text.push_back(missing ? "" : word.text);
    if (missing) ++missing_[column];
  }

  void set_kind(std::size_t column, column_kind kind) {
    columns_[column].kind = kind;
    if (kind == column_kind::row_names) names_column_ = static_cast<index_t>(column);
    while (kind == column_kind::empty && std::ssize(columns_[column].text) < lines_.size())
      columns_[column].text.push_back("?");
  }

  void choose_row_names() {
    const auto named = std::ranges::find_if(attributes_, &arff_attribute::names_rows);
    if (named != attributes_.end()) return set_kind(named - attributes_.begin(), column_kind::row_names);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (attributes_[i].type != arff_type::text || !has_value(i)) continue;
      if (all_distinct(columns_[i].text, 1)) set_kind(i, column_kind::row_names);
      return;
    }
  }

  decltype(table_data::values) take_numbers() {
    if (sparse_) return share_sparse(std::move(*sparse_));
    return share_matrix(std::move(values_), lines_.size(), numeric_columns_, row_major);
  }

  text_rows finish() {
    row_census census{.rows = lines_.size()};
    for (std::size_t i = 0; i < columns_.size(); ++i)
      census.tallies.push_back({.missing = has_value(i) ? 0 : census.rows,
                                .words = has_value(i) && !is_numeric(i) ? census.rows : 0,
                                .has_rounded = has_rounded_[i]});
    return {{.values = take_numbers(),
             .columns = std::move(columns_),
             .names_column = names_column_,
             .lines = std::move(lines_),
             .numbers = std::move(numbers_),
             .is_declared = true,
             .bad_cells = std::move(bad_cells_)},
            std::move(census),
            cursor_};
  }

  const std::vector<arff_attribute>& attributes_;
  line_cursor cursor_;
  std::vector<table_column> columns_;
  std::vector<std::size_t> text_columns_;
  std::vector<index_t> missing_;   ///< How many cells each column lacks.
  std::vector<index_t> given_in_;  ///< The last sparse row that gave each column.
  std::vector<bool> has_rounded_;
  index_t numeric_columns_ = 0;
  std::optional<index_t> names_column_;
  std::vector<double> values_;
  std::optional<compressed_rows<double>> sparse_;  ///< In place of `values_`, if any row is sparse.
  line_numbers lines_;
  line_numbers numbers_;
  std::vector<bad_cell> bad_cells_;

  // The row at hand.
  arff_line line_;
  string_list cells_;
  std::vector<bool> quoted_;
};

std::vector<arff_attribute> read_attributes(line_cursor& cursor, const io::read_options& options) {
  std::vector<arff_attribute> attributes = read_arff_header(cursor);
  std::vector<std::string> names(attributes.size());
  std::ranges::transform(attributes, names.begin(), &arff_attribute::name);
  if (const index_t column = find_row_names(names, std::ssize(names), options); column >= 0) {
    attributes[column].names_rows = true;
    if (attributes[column].type == arff_type::numeric)
      attributes[column] = {names[column], arff_type::text, {}, "0", true};
  }
  return attributes;
}

void note_unused(const io::read_options& options, note_list& notes) {
  if (options.separator || options.decimal || options.header.has_value()) {
    notes.push_back(compose(hint_kind::separator, ", ", hint_kind::decimal, ", ",
                            hint{hint_kind::header, true}, " and ", hint{hint_kind::header, false},
                            " have no effect on ARFF"));
  }
}

}  // namespace

table_data read_arff(line_cursor start, const io::read_options& options) {
  const std::vector<arff_attribute> attributes = read_attributes(start, options);
  text_rows all = row_reader(attributes, start, std::numeric_limits<index_t>::max()).judge();
  note_unused(options, all.data.notes);
  all.census.add_notes(all.data.columns, all.data.notes);
  return std::move(all.data);
}

row_parser open_arff(line_cursor top, index_t most_cells, const io::read_options& options) {
  const std::vector<arff_attribute> attributes = read_attributes(top, options);
  const index_t cells_each =
      std::ssize(attributes) + implied_text_bytes(attributes) / index_t{sizeof(double)};
  const index_t most_rows = std::max<index_t>(most_cells / cells_each, 1);
  text_rows head = row_reader(attributes, top, most_rows).judge();
  note_unused(options, head.data.notes);
  std::vector<column_kind> kinds(attributes.size());
  std::ranges::transform(head.data.columns, kinds.begin(), &table_column::kind);
  const auto parse = [=](const shared_bytes& text, index_t line) {
    return row_reader(attributes, {text.view, line}, most_rows).store_as(kinds);
  };
  return {.body = top,
          .traits = std::vector<column_traits>(attributes.size(), {.is_wanted = true}),
          .parse = parse,
          .starts_row = [](line_cursor) { return true; },
          .head = std::move(head)};
}

}  // namespace paraxis::detail
