#pragma once

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "paraxis/core/scalar.hpp"
#include "paraxis/plot/markup.hpp"

// The pieces of a report's page.
namespace paraxis::detail::drawing {

/// A longer table is cut, and says so.
inline constexpr index_t most_table_rows = 100;

inline std::string element(std::string_view tag, std::string_view text) {
  return markup('<', tag, '>', escaped(text), "</", tag, ">\n");
}

inline std::string captioned(std::string_view svg, std::string_view caption) {
  return markup("<figure>\n", svg, element("figcaption", caption), "</figure>\n");
}

/// Side by side, where the page is wide enough.
inline std::string beside(std::string_view left, std::string_view right) {
  return markup(R"(<div class="beside"><div>)", left, "</div><div>", right, "</div></div>\n");
}

/// Decimals that show `digits` digits of `spread`, so that a column of figures lines up.
inline std::string to_scale(double value, double spread, int digits = 3) {
  const double size = spread > 0 && is_finite(spread) ? spread : std::abs(value);
  if (!is_finite(value) || size == 0) return significant(value);
  const int places = digits - 1 - static_cast<int>(std::floor(std::log10(size)));
  if (places <= 9 && std::abs(value) < 1e15) return decimals(value, std::max(places, 0));
  return significant(value,
                     std::clamp(digits + static_cast<int>(std::log10(std::abs(value) / size + 1)), 1, 17));
}

/// Text cells, under headings that may span several columns. A row's first cell names it.
class html_table {
 public:
  explicit html_table(std::string_view caption) : caption_(caption) {}

  void add_heading(std::string_view text, index_t span = 1) {
    head_ += markup(R"(<th scope="col" colspan=")", span, '"', span > 1 ? R"( class="over")" : "", '>',
                    escaped(text), "</th>");
  }

  void add_headings(const std::vector<std::string>& texts) {
    for (const std::string& text : texts) add_heading(text);
  }

  void next_heading_row() { head_ += "</tr>\n<tr>"; }

  void add_row(std::string_view name, const std::vector<std::string>& cells = {}) {
    body_ += markup(body_.empty() ? "" : "</tr>\n", "<tr><th scope=\"row\">", escaped(shortened(name, 80)),
                    "</th>");
    for (const std::string& cell : cells) add_cell(cell);
  }

  void add_cell(std::string_view text, std::string_view attributes = {}) {
    body_ += markup("<td", attributes, '>', escaped(text), "</td>");
  }

  /// Empty without rows.
  [[nodiscard]] std::string html() const {
    if (body_.empty()) return {};
    return markup("<p class=\"caption\">", escaped(caption_),
                  "</p>\n<div class=\"scroll\"><table>\n<thead><tr>", head_, "</tr></thead>\n<tbody>\n",
                  body_, "</tr>\n</tbody></table></div>\n");
  }

 private:
  std::string caption_;
  std::string head_;
  std::string body_;
};

/// " The first 100 of 7129 are shown.", or nothing if a table has room for all.
inline std::string cut_note(index_t count, std::string_view which = "The first 100") {
  return count > most_table_rows ? markup(' ', which, " of ", count, " are listed.") : "";
}

inline constexpr std::string_view page_style = R"(
body { font: 15px/1.5 Helvetica, Arial, 'Liberation Sans', sans-serif; color: #222; background: #fff;
       max-width: 1160px; margin: 2em auto; padding: 0 1.2em; }
h1 { font-size: 1.7em; margin-bottom: .3em; overflow-wrap: anywhere; }
h2 { font-size: 1.25em; margin-top: 2em; border-bottom: 1px solid #ccc; }
nav a { margin-right: 1.2em; color: #0072B2; }
figure { margin: 1.4em 0; }
svg { max-width: 100%; height: auto; }
figcaption, .caption { font-size: .9em; color: #444; max-width: 62em; }
.caption { margin: 1.6em 0 .4em; }
.scroll { overflow: auto; max-height: 70em; width: fit-content; max-width: 100%;
          border-block: 1.5px solid #222; scrollbar-gutter: stable; }
table { border-collapse: collapse; font-size: .88em; font-variant-numeric: tabular-nums; }
th, td { padding: .2em .7em; text-align: right; white-space: nowrap; }
thead { position: sticky; top: 0; background: #fff; box-shadow: 0 1px #222; }
th:first-child, .text { text-align: left; }
tbody th { font-weight: normal; }
.beside { display: flex; flex-wrap: wrap; gap: 0 3em; }
.beside > div { max-width: 100%; }
.beside .scroll { max-height: 27em; }
.over { text-align: center; }
.beyond { color: #b34700; font-weight: bold; }
.explorer form { display: inline-flex; flex-wrap: wrap; gap: .4em; align-items: center;
                 margin: .25em 1.4em .25em 0; font-size: .9em; }
.explorer input, .explorer select, .explorer button { font: inherit; max-width: 12em; }
.explorer input[type=number] { width: 6em; }
.explorer .planes { display: flex; flex-wrap: wrap; align-items: start; }
.explorer [data-name] { cursor: pointer; }
.explorer [role=status] { font-size: .9em; min-height: 1.8em; margin: .3em 0; }
.explorer [role=status] button { margin-right: .4em; max-width: none; }
.explorer [role=tooltip] { position: fixed; background: #222; color: #fff; padding: .15em .5em;
                           border-radius: 3px; font-size: .85em; pointer-events: none; }
@media print {
  nav, .explorer form, .explorer button { display: none; }
  .scroll, .beside .scroll { max-height: none; }
  figure { break-inside: avoid; }
}
)";

/// Its policy bars every request, so the page needs no network and can reach none.
inline std::string html_page(std::string_view title, std::string_view body) {
  return markup(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
)",
                element("title", title), "<style>", page_style, "</style>\n</head>\n<body>\n",
                element("h1", title), body, "</body>\n</html>\n");
}

}  // namespace paraxis::detail::drawing
