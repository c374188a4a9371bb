#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "paraxis/core/names.hpp"
#include "paraxis/data/row_weights.hpp"
#include "paraxis/plot/axis.hpp"
#include "paraxis/plot/host_table.hpp"
#include "paraxis/stats/column_statistics.hpp"

namespace paraxis::plot {

struct box_options {
  std::vector<std::string> names{};               ///< Of the variables.
  std::vector<index_or_name> hidden_variables{};  ///< Variables to leave out.
  row_weights weights{};  ///< Those of the statistics, if any: a row of weight 0 is not drawn.
  double factor = 1.5;    ///< Whiskers end at the last value within this many interquartile ranges.
  std::string title{};    ///< None by default.
};

}  // namespace paraxis::plot

namespace paraxis::detail::drawing {

/// Tukey's box plot of one variable, lying on its own scale.
class box_plot {
 public:
  static constexpr double length = 320;
  static constexpr double height = 54;

  box_plot(const column_statistics& statistics, index_t col, double factor)
      : scale_(
            linear_axis("", extent{statistics.minimum[col], statistics.maximum[col]}.padded(0.06), length)),
        middle_half_{statistics.lower_quartile[col], statistics.upper_quartile[col]},
        median_(statistics.median[col]),
        fences_{middle_half_.low - 2 * factor * middle_half_.half_width(),
                middle_half_.high + 2 * factor * middle_half_.half_width()},
        whiskers_(middle_half_) {}

  void add(double value) {
    if (fences_.holds(value)) {
      whiskers_.include(value);
    } else if (value >= scale_.range.low && value <= scale_.range.high) {
      beyond_.insert(std::round(scale_.pixels_to(value)));  // One mark a pixel, however many rows.
    }
  }

  [[nodiscard]] std::string draw() const {
    constexpr double level = 14;
    const auto at = [&](double value, double y) { return spot{scale_.pixels_to(value), y}; };
    std::string body = line(at(whiskers_.low, level), at(whiskers_.high, level), stroked(ink));
    for (const double end : {whiskers_.low, whiskers_.high})
      body += line(at(end, level - 4), at(end, level + 4), stroked(ink));
    body += rectangle(at(middle_half_.low, level - 8), at(middle_half_.high, 0).x - at(middle_half_.low, 0).x,
                      16, stroked(ink, 1, "#cfe6f5"));
    body += line(at(median_, level - 8), at(median_, level + 8), stroked(ink, 2.2));
    for (const double x : beyond_) body += mark({x, level}, symbols[0], stroked(vermilion));

    std::string ruler = markup("M0 28h", length);
    for (const tick& each : scale_.ticks) {
      ruler += move_to(at(each.value, 28)) + "v3";
      body += text_at(at(each.value, 39), each.text, "middle", small_size, filled("#555"));
    }
    return body + path(ruler, stroked(grey, 0.7));
  }

  [[nodiscard]] bool has_circles() const { return !beyond_.empty(); }
  [[nodiscard]] double overhang() const { return scale_.widest_tick() / 2; }

 private:
  axis scale_;
  extent middle_half_;
  double median_;
  value_range fences_;
  extent whiskers_;
  std::set<double> beyond_;
};

inline figure stack_boxes(const std::vector<box_plot>& boxes, const std::vector<std::string>& names) {
  double left = 0;
  double right = 16;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    left = std::max({left, text_width(names[i], text_size) + 20, boxes[i].overhang()});
    right = std::max(right, boxes[i].overhang());
  }
  const index_t count = std::ssize(boxes);
  const index_t lines = count > 6 ? ceil_div(count, 2) : count;
  const double width = left + box_plot::length + right;
  figure stacked{"", count > lines ? 2 * width : width, static_cast<double>(lines) * box_plot::height + 8};
  for (index_t i = 0; i < count; ++i) {
    stacked.body +=
        shifted({left + (i < lines ? 0 : width), 8 + static_cast<double>(i % lines) * box_plot::height},
                text_at({-10, 14}, names[i], "end", text_size) + boxes[i].draw());
  }
  return stacked;
}

inline std::vector<bool> weightless_rows(const row_weights& weights, index_t rows) {
  std::vector<bool> is_weightless(rows);
  const auto mark = [&](const auto* given) {
    if (given == nullptr) return;
    require(!given->on_device, "plots and reports read weights on the host");
    require(given->rows == rows, "there are ", given->rows, " weights for ", rows, " rows");
    for (index_t row = 0; row < rows; ++row) is_weightless[row] = (*given)(row, 0) == 0;
  };
  mark(std::get_if<matrix_ref<const float>>(&ref_of(weights)));
  mark(std::get_if<matrix_ref<const double>>(&ref_of(weights)));
  return is_weightless;
}

inline figure boxes_figure(const host_table& x, const column_statistics& statistics,
                           const plot::box_options& options) {
  require(statistics.median.size() == x.cols(), "the table has ", x.cols(),
          " columns, but the statistics are of ", statistics.median.size());
  require_names(options.names, x.cols(), "variable");
  const std::vector<bool> is_skipped = weightless_rows(options.weights, x.rows());
  const auto name_of = [&](index_t col) { return name_at(options.names, col); };
  std::vector<bool> is_hidden(x.cols());
  for (const index_t col : find_picks(options.hidden_variables, x.cols(), "variable", name_of))
    is_hidden[col] = true;

  constexpr std::size_t most = 40;
  std::vector<index_t> shown;
  std::vector<box_plot> boxes;
  std::vector<std::string> names;
  for (index_t col = 0; col < x.cols() && shown.size() < most; ++col) {
    if (is_hidden[col]) continue;
    shown.push_back(col);
    boxes.emplace_back(statistics, col, options.factor);
    names.push_back(shortened(name_of(col)));
  }
  require(!shown.empty(), "every variable is hidden");
  for (index_t row = 0; row < x.rows(); ++row) {
    if (is_skipped[row]) continue;
    for (std::size_t i = 0; i < shown.size(); ++i) boxes[i].add(x(row, shown[i]));
  }

  figure drawn = stack_boxes(boxes, names);
  const auto add_note = [&](const std::string& note) {
    drawn.body += text_at({10, drawn.height + 6}, note, "start", small_size, filled("#555"));
    drawn.height += 18;
  };
  if (std::ranges::any_of(boxes, &box_plot::has_circles))
    add_note(markup("Circles lie over ", significant(options.factor), " interquartile ranges from the box."));
  if (std::ssize(shown) < x.cols()) add_note(markup(shown.size(), " of ", x.cols(), " variables are shown."));
  return drawn;
}

}  // namespace paraxis::detail::drawing

namespace paraxis::plot {

/// Box plots of the first 40 variables that are not hidden, each on its own scale. `x` is the table that was
/// described, in host memory. Throws `invalid_input` if every variable is hidden, or the statistics are of
/// another number of columns.
inline std::string boxes(const detail::drawing::host_table& x, const column_statistics& statistics,
                         const box_options& options = {}) {
  return svg_document(boxes_figure(x, statistics, options), "Box plots", options.title);
}

}  // namespace paraxis::plot
