#include "model_output.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include "console.hpp"
#include "job.hpp"
#include "missing.hpp"
#include "model_notes.hpp"
#include "table_columns.hpp"

namespace cli {
namespace {

/// None if they could not find the columns again.
std::vector<std::string> names_to_save(const selection& part) {
  if (!part.has_named_variables()) return {};
  std::vector<std::string> sorted = part.variable_names();
  std::ranges::sort(sorted);
  const auto repeated = std::ranges::adjacent_find(sorted);
  if (repeated == sorted.end()) return part.variable_names();
  print_note(sentence("two columns are named ", quote(*repeated),
                      ", so the model is saved without names, and apply will take columns by position"));
  return {};
}

}  // namespace

flag save_flag(std::optional<std::string>& path) {
  return text_flag("--save", "MODEL", "Write the model to a safetensors file, for `paraxis apply`", path);
}

model_output::model_output(const std::optional<std::string>& path) {
  if (!path) return;
  constexpr std::array of_results{".csv", ".npy", ".svg", ".html", ".htm"};
  if (std::ranges::any_of(of_results, [&](const char* ending) { return has_ending(*path, ending); }))
    refuse("--save writes a model, so give it a name such as model.safetensors, not ", quote(*path));
  file_.emplace("--save", *path);
  // In `--save *.tsv`, a shell makes the first table its value.
  std::error_code absent;
  if (job::is_first() && std::filesystem::file_size(*path, absent) > 0 && !absent &&
      !paraxis::io::is_model_file(*path))
    refuse("--save: cannot write ", quote(*path),
           ": it is not a paraxis model, and may be an input file; remove it first, or choose another name");
}

void model_output::write(const paraxis::io::model_file& model) {
  if (!file_) return;
  file_->write([&](std::ostream& stream) { model.write(stream); });
}

void model_output::write(paraxis::io::model_file model, const dataset& data, missing_rule missing) {
  if (!file_) return;
  model.info().columns = names_to_save(data.part);
  if (data.part.variable_columns() != numeric_columns(data.part.table()))
    note_places(model, {data.part.variable_columns(), data.part.table().cols()});
  if (missing == missing_rule::mean)
    note_means(model, is_single(data.values) ? means_of<float>(data.part) : means_of<double>(data.part));
  write(model);
}

void model_output::write(paraxis::io::model_file model, const table_stream& stream, missing_rule missing) {
  if (missing == missing_rule::mean) note_means(model, stream.means());
  write(std::move(model), stream.outline(), missing_rule::refuse);
}

void model_output::commit() {
  if (file_) file_->commit();
}

}  // namespace cli
