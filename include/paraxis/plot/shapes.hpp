#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <string_view>

#include "paraxis/plot/markup.hpp"

// SVG elements. They use plain attributes and no ids, so that any converter reads them and a page may hold
// many.
namespace paraxis::detail::drawing {

/// In pixels, with y downwards.
struct spot {
  double x = 0;
  double y = 0;
};

/// Okabe and Ito's colours, which colour-blind readers tell apart, less the yellow that print loses.
inline constexpr std::array<std::string_view, 7> palette{"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                                         "#E69F00", "#56B4E9", "#000000"};
inline constexpr std::string_view blue = palette[0];
inline constexpr std::string_view vermilion = palette[1];
inline constexpr std::string_view ink = "#222";
inline constexpr std::string_view grey = "#777";

/// A circle, a triangle, a square, a diamond and a triangle upside down: groups differ in greyscale too.
inline constexpr std::array<std::string_view, 5> symbols{"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0z",
                                                         "m0-4l3.7 6.4h-7.4z", "m-2.7-2.7h5.4v5.4h-5.4z",
                                                         "m0-4l4 4l-4 4l-4-4z", "m0 4l3.7-6.4h-7.4z"};
inline constexpr std::string_view centre_symbol = "m-4.5-4.5h9v9h-9z";

inline constexpr double text_size = 13;
inline constexpr double small_size = 11;
inline constexpr std::string_view dashed = R"( stroke-dasharray="4 3")";

/// Group -1 is that of rows without one.
inline std::string_view colour_of(index_t group) {
  return group < 0 ? grey : palette[group % std::ssize(palette)];
}

inline std::string_view symbol_of(index_t group) {
  return symbols[std::max<index_t>(group, 0) % std::ssize(symbols)];
}

inline std::string filled(std::string_view colour) {
  return markup(" fill=\"", colour, '"');
}

inline std::string stroked(std::string_view colour, double width = 1, std::string_view fill = "none") {
  return markup(filled(fill), " stroke=\"", colour, "\" stroke-width=\"", width, '"');
}

/// `tip` shows when the pointer rests on it.
inline std::string path(std::string_view steps, std::string_view style, std::string_view tip = {}) {
  return markup("<path d=\"", steps, '"', style,
                tip.empty() ? "/>\n" : "><title>" + escaped(shortened(tip, 40)) + "</title></path>\n");
}

inline std::string move_to(spot to) {
  return markup('M', to.x, ' ', to.y);
}

inline std::string line(spot from, spot to, std::string_view style) {
  return path(markup(move_to(from), 'L', to.x, ' ', to.y), style);
}

inline std::string guide_line(spot from, spot to) {
  return line(from, to, markup(stroked("#bbb", 0.8), dashed));
}

inline std::string rectangle(spot corner, double width, double height, std::string_view style) {
  return path(markup(move_to(corner), 'h', width, 'v', height, 'h', -width, 'z'), style);
}

inline std::string mark(spot at, std::string_view symbol, std::string_view style, std::string_view tip = {}) {
  return path(markup(move_to(at), symbol), style, tip);
}

inline std::string arrow(spot from, spot to, std::string_view colour, bool is_dashed,
                         std::string_view tip = {}) {
  const double length = std::max(std::hypot(to.x - from.x, to.y - from.y), 1e-9);
  const double head = std::min(8.0, length) / length;
  const spot back{(from.x - to.x) * head, (from.y - to.y) * head};
  const spot neck{to.x + back.x, to.y + back.y};
  return line(from, neck, markup(stroked(colour, 1.2), is_dashed ? dashed : "")) +
         path(markup(move_to(to), 'L', neck.x - back.y / 3, ' ', neck.y + back.x / 3, 'L',
                     neck.x + back.y / 3, ' ', neck.y - back.x / 3, 'z'),
              filled(colour), tip);
}

/// `at.y` is the middle of the letters, and `anchor` is start, middle or end.
inline std::string text_at(spot at, std::string_view text, std::string_view anchor, double size = small_size,
                           std::string_view style = {}) {
  return markup("<text x=\"", at.x, "\" y=\"", at.y + 0.35 * size, "\" text-anchor=\"", anchor,
                "\" font-size=\"", size, '"', style, '>', escaped(text), "</text>\n");
}

inline std::string shifted(spot by, std::string_view body) {
  return markup("<g transform=\"translate(", by.x, ' ', by.y, ")\">\n", body, "</g>\n");
}

/// A finished drawing, with its corner at the origin.
struct figure {
  std::string body;
  double width = 0;
  double height = 0;
};

inline figure side_by_side(const figure& left, const figure& right) {
  return {left.body + shifted({left.width, 0}, right.body), left.width + right.width,
          std::max(left.height, right.height)};
}

/// `kind` is what a screen reader calls it. `title` may be empty.
inline std::string svg_document(const figure& drawn, std::string_view kind, std::string_view title) {
  const double top = title.empty() ? 0 : 28;
  const double width = std::ceil(std::max(drawn.width, text_width(title, 16)));
  const double height = std::ceil(drawn.height + top);
  return markup(R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label=")", kind, "\" width=\"",
                width, "\" height=\"", height, "\" viewBox=\"0 0 ", width, ' ', height,
                R"(" font-family="Helvetica, Arial, 'Liberation Sans', sans-serif")", filled(ink), ">\n",
                rectangle({}, width, height, filled("#fff")),
                title.empty() ? "" : text_at({width / 2, 18}, title, "middle", 15),
                shifted({std::floor((width - drawn.width) / 2), top}, drawn.body), "</svg>\n");
}

}  // namespace paraxis::detail::drawing
