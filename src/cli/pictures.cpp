#include "pictures.hpp"

#include <algorithm>
#include <filesystem>
#include <ostream>

#include "console.hpp"

namespace cli {
namespace {

std::string joined(const std::vector<std::string>& kinds) {
  std::string text;
  for (const std::string& kind : kinds) text += (text.empty() ? "" : ", ") + kind;
  return text;
}

flag axes_flag(picture_settings& settings) {
  const auto apply = [&settings](const std::string& text) {
    const std::size_t comma = text.find(',');
    const index_t across = to_number<index_t>(text.substr(0, comma)).value_or(0);
    const index_t up =
        comma == std::string::npos ? 0 : to_number<index_t>(text.substr(comma + 1)).value_or(0);
    if (across < 1 || up < 1 || across == up)
      refuse("--axes takes two different axes, counting from 1, such as 1,3, not ", quote(text));
    settings.axes = {across - 1, up - 1};
  };
  return {"--axes", "I,J", "The plane to draw (default 1,2)", apply};
}

bool shapes_pictures(const picture_settings& s) {
  return !s.title.empty() || s.axes || s.top || s.top_rows || s.named_rows ||
         !(s.hide.empty() && s.hide_rows.empty() && s.hide_ranges.empty());
}

}  // namespace

std::string picture_settings::report_title(const std::string& subject, const std::string& file) const {
  if (!title.empty()) return title;
  return subject + " of " +
         (file == "-" ? "standard input" : std::filesystem::path(file).filename().string());
}

flag_group picture_flags(picture_settings& settings, const std::vector<std::string>& kinds,
                         picture_level level) {
  std::vector<flag> flags{
      kinds.size() == 1 ? list_flag("--plot", "F.svg", "Draw a plot: " + kinds.front(), settings.plots)
                        : list_flag("--plot", "[KIND:]F.svg",
                                    "Draw a plot; may be repeated. KIND: " + joined(kinds), settings.plots),
      text_flag("--title", "TEXT", "A title above it", settings.title)};
  if (level >= picture_level::report) {
    flags.insert(flags.begin() + 1, text_flag("--report", "F.html",
                                              "Write one page with the tables and plots", settings.report));
  }
  if (level >= picture_level::variables)
    flags.push_back(list_flag("--hide", "LIST", "Do not draw these variables", settings.hide));
  if (level >= picture_level::planes) {
    flags.insert(
        flags.end(),
        {list_flag("--hide-rows", "LIST", "Do not draw these rows", settings.hide_rows),
         range_flag("--hide-range", "Do not draw the rows in that range", settings.hide_ranges),
         number_flag<index_t>("--top", "N", "Draw only the N best-represented variables (default 30)",
                              settings.top),
         number_flag<index_t>("--top-rows", "N", "Draw only the N best-represented rows", settings.top_rows),
         number_flag<index_t>("--named-rows", "N",
                              "Name the N outermost rows (default: all of up to 60, or 10)",
                              settings.named_rows),
         axes_flag(settings)});
  }
  return {"Pictures", std::move(flags)};
}

picture_files::picture_files(const picture_settings& settings, const std::vector<std::string>& kinds) {
  if (settings.plots.size() > 50) refuse("--plot can be given at most 50 times");
  for (const std::string& plot : settings.plots) {
    const std::size_t end = plot.find_first_not_of("abcdefghijklmnopqrstuvwxyz-");
    const bool has_kind = end != std::string::npos && plot[end] == ':';
    const std::string kind = has_kind ? plot.substr(0, end) : kinds.front();
    if (std::ranges::find(kinds, kind) == kinds.end())
      refuse("--plot: there is no kind ", quote(kind), " here, only ", joined(kinds));
    add(kind, has_kind ? plot.substr(end + 1) : plot);
  }
  if (settings.report) add(report, *settings.report);
  if (files_.empty() && shapes_pictures(settings))
    print_note("the flags that shape pictures have no effect without --plot or --report");
}

void picture_files::add(const std::string& kind, const std::string& path) {
  const char* flag = kind == report ? "--report" : "--plot";
  const bool fits =
      kind == report ? has_ending(path, ".html") || has_ending(path, ".htm") : has_ending(path, ".svg");
  if (!fits)
    refuse(flag, " takes a name that ends in ", kind == report ? ".html" : ".svg", ", not ", quote(path));
  files_.emplace_back(kind, flag, path);
}

bool picture_files::wants(const std::string& kind) const {
  return std::ranges::any_of(files_, [&](const picture& each) { return each.kind == kind; });
}

void picture_files::write(const std::string& kind, const std::function<std::string()>& draw) {
  if (!wants(kind)) return;
  const std::string text = draw();
  for (picture& each : files_) {
    if (each.kind == kind) each.file.write([&](std::ostream& stream) { stream << text; });
  }
}

void picture_files::commit() {
  for (picture& each : files_) each.file.commit();
}

}  // namespace cli
