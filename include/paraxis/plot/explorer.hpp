#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "paraxis/core/random.hpp"
#include "paraxis/plot/clouds.hpp"
#include "paraxis/plot/explorer_script.hpp"
#include "paraxis/plot/host_table.hpp"
#include "paraxis/plot/html.hpp"
#include "paraxis/plot/label_script.hpp"

// The part of a report in which the reader picks axes and hides points: its controls and its data.
namespace paraxis::detail::drawing {

/// It cannot end the script element that it lies in.
inline std::string json_text(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char byte : text) {
    if (byte >= ' ' && byte != '"' && byte != '\\' && byte != '<') {
      quoted += static_cast<char>(byte);
    } else {
      quoted += markup("\\u00", byte < 16 ? "0" : "", to_text(int{byte}, 16));
    }
  }
  return quoted + '"';
}

template <class Items, class Write>
std::string json_list(const Items& items, Write write) {
  std::string list = "[";
  for (const auto& item : items) list += markup(list.size() > 1 ? "," : "", write(item));
  return list + ']';
}

class explorer_data {
 public:
  explorer_data(const host_table& x, const pca_interpretation& pca, const plot::plane_options& options)
      : x_(x), pca_(pca), options_(options), rows_(point_layers::of_rows(pca).shown({}, options.axes)) {
    for (index_t axis = 0; axis < pca.axes(); ++axis) {
      if (axis < 10 || axis == options.axes[0] || axis == options.axes[1]) axes_.push_back(axis);
    }
    thin(rows_[0]);
    thin(rows_[1]);
    if (rows_[2].size() > most_centres) rows_[2].shown.clear();
  }

  [[nodiscard]] bool is_sample() const {
    return rows_[0].size() < pca_.rows.size() && pca_.rows.size() > most_fitted_rows;
  }

  [[nodiscard]] std::string json() const {
    const point_layers variables = point_layers::of_variables(pca_);
    const auto place_of = [&](index_t axis) { return std::ranges::find(axes_, axis) - axes_.begin(); };
    const auto title_of = [&](index_t axis) { return json_text(axis_title(pca_, axis)); };
    const categorical_variable* groups = first_groups(pca_);
    const std::vector<std::string> none;
    return markup(
        "{\"axes\":", json_list(axes_, title_of), ",\"pair\":", json_list(options_.axes, place_of),
        ",\"topRows\":", options_.hidden_rows.top.value_or(-1),
        ",\"topVariables\":", options_.hidden_variables.top.value_or(usual_arrows),
        ",\"namedRows\":", options_.named_rows.value_or(-1), ",\"mostArrows\":", most_other_points,
        ",\"colours\":", json_list(palette, json_text), ",\"symbols\":", json_list(symbols, json_text),
        ",\"levels\":", json_list(groups != nullptr ? groups->levels : none, json_text),
        ",\n\"rows\":", points(rows_, point_layers::of_rows(pca_).hidden_by(options_.hidden_rows)),
        ",\n\"variables\":",
        points(variables.shown({}, options_.axes, 20'000), variables.hidden_by(options_.hidden_variables)),
        ",\n\"columns\":", columns(), '}');
  }

 private:
  /// Keeps the hundred outermost, and one drawn from each stretch of the rest.
  static void thin(layer& points) {
    if (!points.is_dense()) return;
    const index_t most = points.most_marks;
    std::vector<index_t> kept = points.shown;
    keep_highest(kept, 100, [&](index_t i) { return points.set.distances[i]; });
    const double stretch = static_cast<double>(points.size()) / static_cast<double>(most - 100);
    for (index_t draw = 0; draw < most - 100; ++draw)
      kept.push_back(points.shown[static_cast<index_t>(
          (static_cast<double>(draw) + 0.999 * unit_uniform(0, draw)) * stretch)]);
    std::ranges::sort(kept);
    kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
    points.shown = std::move(kept);
  }

  /// Each is [name, its label's width, layer, group, is hidden, distance, coordinates].
  [[nodiscard]] std::string points(const std::vector<layer>& layers,
                                   const std::vector<bool>& is_hidden) const {
    std::vector<std::string> entries;
    index_t first = 0;
    for (std::size_t kind = 0; kind < layers.size(); ++kind) {
      const point_set& set = layers[kind].set;
      // A thousandth of a pixel can send the annealing of labels elsewhere, but digits swell a large page.
      const int digits = layers[kind].size() <= most_other_points ? 12 : 5;
      const auto rough = [&](double value) { return to_text(value, std::chars_format::general, digits); };
      const categorical_variable* groups = &set == &pca_.rows ? first_groups(pca_) : nullptr;
      for (const index_t i : layers[kind].shown) {
        entries.push_back(
            markup('[', json_text(set.name(i)), ',', text_width(shortened(set.name(i)), small_size), ',',
                   kind, ',', groups != nullptr ? groups->labels[i] : 0, ',', is_hidden[first + i] ? 1 : 0,
                   ',', rough(set.distances[i]), ',',
                   json_list(axes_, [&](index_t axis) { return rough(set.coordinates(i, axis)); }), ']'));
      }
      first += set.size();
    }
    return json_list(entries, std::identity());
  }

  /// The fitted rows' values, to hide by: [name, values] for as many variables as make a million cells.
  [[nodiscard]] std::string columns() const {
    std::vector<std::string> entries;
    const auto add = [&](const host_table& table, const point_set& variables) {
      for (index_t col = 0; col < table.cols() && std::ssize(entries) * rows_[0].size() < 1'000'000; ++col) {
        const auto value = [&](index_t row) {
          return is_finite(table(row, col)) ? table.text(row, col) : "null";
        };
        entries.push_back(
            markup('[', json_text(variables.name(col)), ',', json_list(rows_[0].shown, value), ']'));
      }
    };
    add(pca_.supplementary_values, pca_.supplementary_variables);
    const index_t supplementary = std::ssize(entries);
    add(x_, pca_.variables);
    std::rotate(entries.begin(), entries.begin() + supplementary, entries.end());
    return json_list(entries, std::identity());
  }

  const host_table& x_;
  const pca_interpretation& pca_;
  const plot::plane_options& options_;
  std::vector<layer> rows_;
  std::vector<index_t> axes_;
};

inline constexpr std::string_view explorer_controls = R"(<div class="controls" hidden>
<form name="axes"><label>Across <select name="across"></select></label>
<label>Up <select name="up"></select></label>
<label>Best-represented variables <input name="top" type="number" min="0" step="1"></label></form><br>
<form name="row"><label>Row <input name="wanted" required autocomplete="off"></label><button>Hide</button>
<datalist></datalist></form>
<form name="variable"><label>Variable <input name="wanted" required autocomplete="off"></label>
<button>Hide</button><datalist></datalist></form><br>
<form name="range"><label>Rows with <select name="column"></select></label>
<label>from <input name="low" type="number" step="any"></label>
<label>to <input name="high" type="number" step="any"></label><button>Hide</button></form>
<form name="history"><button name="undo" type="button">Undo</button>
<button name="all" type="button">Show all</button></form>
<p role="status"></p><div role="tooltip" hidden></div></div>
)";

/// `still` is the picture for a reader without scripts, and the one of all rows if only a sample can move.
inline std::string explorer_section(const host_table& x, const pca_interpretation& pca,
                                    const plot::plane_options& options, const std::string& still) {
  require(x.rows() == pca.rows.size() && x.cols() == pca.variables.size(),
          "this is not the table that was interpreted");
  const explorer_data data(x, pca, options);
  return markup(
      data.is_sample()
          ? captioned(still, markup("All ", pca.rows.size(), " rows. Below is a sample of them."))
          : "",
      "<div class=\"explorer\">\n", explorer_controls, "<figure><div class=\"planes\">",
      data.is_sample() ? "" : still, "</div>\n",
      element("figcaption",
              "The rows on the principal plane, and the variables' correlations with its axes. Point at "
              "a row or an arrow for its name, and click to hide it. Hiding does not change the fit."),
      "</figure>\n<script type=\"application/json\">", data.json(), "</script>\n<script>{", script_rules(),
      label_script, explorer_script, "}</script>\n</div>\n");
}

}  // namespace paraxis::detail::drawing
