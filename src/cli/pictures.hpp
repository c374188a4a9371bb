#pragma once

#include <array>
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "output_file.hpp"
#include "table_flags.hpp"

// The flags and files of `--plot` and `--report`.
namespace cli {

struct picture_settings {
  std::vector<std::string> plots;
  std::optional<std::string> report;
  std::string title;

  std::optional<std::array<index_t, 2>> axes;  ///< Counting from 0.
  std::vector<std::string> hide;
  std::vector<std::string> hide_rows;
  std::vector<named_range> hide_ranges;
  std::optional<index_t> top;
  std::optional<index_t> top_rows;
  std::optional<index_t> named_rows;

  /// `--plot` or `--report`, or nothing if neither was given.
  [[nodiscard]] std::string flag_in_use() const {
    if (!plots.empty()) return "--plot";
    return report ? "--report" : "";
  }

  /// The title, or else one made of `subject` and the file's name.
  [[nodiscard]] std::string report_title(const std::string& subject, const std::string& file) const;
};

/// What a command can draw. Each level has the flags of those before it.
enum class picture_level { plot, report, variables, planes };

/// `kinds` are the words that may come before a plot's file.
flag_group picture_flags(picture_settings& settings, const std::vector<std::string>& kinds,
                         picture_level level);

class picture_files {
 public:
  /// Refuses, before any work is done, an unknown kind and a path that cannot be written. A plot without a
  /// kind is of the first.
  picture_files(const picture_settings& settings, const std::vector<std::string>& kinds);

  [[nodiscard]] bool is_wanted() const { return !files_.empty(); }
  [[nodiscard]] bool wants(const std::string& kind) const;

  /// Calls `draw` only if that kind is wanted.
  void write(const std::string& kind, const std::function<std::string()>& draw);
  void commit();

  static inline const std::string report = "report";

 private:
  struct picture {
    picture(std::string of_kind, const std::string& flag, const std::string& path)
        : kind(std::move(of_kind)), file(flag, path) {}

    std::string kind;
    output_file file;
  };

  void add(const std::string& kind, const std::string& path);

  std::list<picture> files_;
};

}  // namespace cli
