#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "backend.hpp"
#include "table_stream.hpp"

// Chooses between reading a table whole and in pieces, by `--memory` and the ranks.
namespace cli {

struct table_needs {
  /// What needs all the rows at once, such as a flag. Empty if nothing does.
  std::string all_rows{};
  /// Besides any that the selecting flags need. A pipe is then copied to a temporary file.
  bool several_passes = false;

  /// These, and what the flags for reading need of any command.
  [[nodiscard]] table_needs with(const table_settings& settings) const;
};

/// Whether the file is of a format that cannot be read in pieces. A pipe is not looked at.
bool is_read_whole(const table_settings& settings);

/// What keeps the ranks from sharing the table, if anything does.
std::string obstacle_to_sharing(const table_settings& settings, const table_needs& of_command);

/// Runs a command's `work`. If that is refused because the first rows of a table in pieces misled, it runs
/// again after a survey of the whole file, so that the outcome is that of reading the table whole.
void with_second_reading(const std::function<void()>& work);

/// `job::share`, with that second reading.
void share_table(const backend_settings& backend, const std::string& obstacle,
                 const std::function<void()>& work);

struct opened_table {
  std::optional<dataset> whole{};
  std::unique_ptr<table_stream> stream{};  ///< In place of `whole`.
};

/// Prints notes on what was assumed or left out. Refuses a table that must be whole and exceeds `--memory`.
opened_table open_table(const table_settings& settings, const backend_settings& backend,
                        const table_needs& of_command);

/// Always in pieces.
std::unique_ptr<table_stream> open_stream(const table_settings& settings, const backend_settings& backend,
                                          bool several_passes);

/// Always whole.
dataset load_dataset(const table_settings& settings, const backend_settings& backend);

}  // namespace cli
