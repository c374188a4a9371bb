#include "apply_results.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <complex>
#include <iomanip>
#include <memory>
#include <variant>

#include "as_eigen.hpp"
#include "console.hpp"
#include "text_table.hpp"

namespace cli {
namespace {

/// `of` finds a piece's matrix among its results.
template <class T, class Of>
shared_matrix<T> stacked(const std::vector<applied_rows>& pieces, index_t rows, Of of) {
  const auto all = std::make_shared<Eigen::MatrixX<T>>(rows, of(pieces.front().results).view.cols());
  index_t row = 0;
  for (const applied_rows& piece : pieces) {
    all->middleRows(row, piece.count) = as_eigen(of(piece.results));
    row += piece.count;
  }
  return share(*all, all);
}

/// The numbers among some results, if they are not just labels.
const any_matrix& numbers_in(const row_results& results) {
  const auto* nearest = std::get_if<nearest_results>(&results);
  return nearest != nullptr ? nearest->distances : std::get<any_matrix>(results);
}

any_matrix stacked_numbers(const std::vector<applied_rows>& pieces, index_t rows) {
  const auto stack = [&]<class T>(const shared_matrix<T>& /*first*/) -> any_matrix {
    return stacked<T>(pieces, rows,
                      [](const row_results& own) { return std::get<shared_matrix<T>>(numbers_in(own)); });
  };
  return std::visit(stack, numbers_in(pieces.front().results));
}

json json_number(int value) {
  return value;
}

json json_number(double value) {
  return value;
}

json json_number(std::complex<double> value) {
  return {value.real(), value.imag()};
}

}  // namespace

applied_rows joined(const std::vector<applied_rows>& pieces) {
  if (pieces.size() == 1) return pieces.front();
  const bool has_labels =
      std::ranges::any_of(pieces, [](const auto& piece) { return !piece.labels.empty(); });
  applied_rows all;
  std::vector<int> classes;
  for (const applied_rows& piece : pieces) {
    all.count += piece.count;
    all.seconds += piece.seconds;
    if (has_labels) {
      const std::vector<std::string> labels = piece.labels.empty() ? numbered("", piece.count) : piece.labels;
      all.labels.insert(all.labels.end(), labels.begin(), labels.end());
    }
    if (const auto* own = std::get_if<std::vector<int>>(&piece.results))
      classes.insert(classes.end(), own->begin(), own->end());
  }
  if (std::holds_alternative<any_matrix>(pieces.front().results)) {
    all.results = stacked_numbers(pieces, all.count);
  } else if (std::holds_alternative<nearest_results>(pieces.front().results)) {
    const auto labels_in = [](const row_results& own) { return std::get<nearest_results>(own).labels; };
    all.results =
        nearest_results{stacked<int>(pieces, all.count, labels_in), stacked_numbers(pieces, all.count)};
  } else {
    all.results = std::move(classes);
  }
  return all;
}

json result_list(const row_results& results, bool is_one_each) {
  if (const auto* labels = std::get_if<std::vector<int>>(&results)) return *labels;
  json list = json::array();
  const auto add_rows = [&](const auto& values) {
    for (index_t row = 0; row < values.view.rows(); ++row) {
      json& entry = is_one_each ? list : list.emplace_back(json::array());
      for (index_t col = 0; col < values.view.cols(); ++col)
        entry.push_back(json_number(values.view(row, col)));
    }
  };
  if (const auto* nearest = std::get_if<nearest_results>(&results)) {
    add_rows(nearest->labels);
  } else {
    std::visit(add_rows, std::get<any_matrix>(results));
  }
  return list;
}

std::string result_table(const applied_rows& applied, const std::vector<std::string>& headings) {
  const index_t rows = std::min(applied.count, most_rows_shown);
  const auto* nearest = std::get_if<nearest_results>(&applied.results);
  const index_t cols = std::min<index_t>(std::ssize(headings), nearest != nullptr ? 3 : 6);
  const auto number = [&](index_t row, index_t col) {
    return std::visit(
        [&](const auto& values) { return sentence(std::setprecision(usual_digits), values.view(row, col)); },
        numbers_in(applied.results));
  };
  const auto cell = [&](index_t row, index_t col) {
    if (const auto* labels = std::get_if<std::vector<int>>(&applied.results)) return sentence((*labels)[row]);
    return nearest != nullptr ? sentence(nearest->labels.view(row, col)) : number(row, col);
  };
  const auto label = [&](index_t row) {
    return applied.labels.empty() ? std::to_string(row + 1) : printable(applied.labels[row]);
  };
  std::vector<text_column> columns{flush_left(column_of("Row", rows, label))};
  for (index_t col = 0; col < cols; ++col) {
    columns.push_back(column_of(printable(headings[col]), rows, [&](index_t row) { return cell(row, col); }));
    if (nearest != nullptr)
      columns.push_back(
          column_of(sentence("distance", col + 1), rows, [&](index_t row) { return number(row, col); }));
  }
  return side_by_side(columns) + cut_notice(rows, applied.count, "rows") +
         cut_notice(cols, std::ssize(headings), nearest != nullptr ? "nearest clusters" : "columns");
}

}  // namespace cli
