#include "model_notes.hpp"

#include <cmath>
#include <sstream>
#include <string>

#include "image_files.hpp"

namespace cli {
namespace {

using paraxis::io::model_file;

template <class Parse>
auto parse_note(const model_file& model, const std::string& key, Parse parse)
    -> std::optional<decltype(parse(key))> {
  const auto found = model.info().notes.find(key);
  if (found == model.info().notes.end()) return std::nullopt;
  try {
    return parse(found->second);
  } catch (const paraxis::invalid_input&) {
    refuse("the model is damaged: its note ", quote(key), " cannot be read");
  }
}

std::string size_text(paraxis::image_shape shape) {
  return sentence(shape.width, 'x', shape.height);
}

}  // namespace

void note_means(model_file& model, const std::vector<double>& means) {
  std::string& text = model.info().notes["missing_means"];
  for (const double mean : means) text += (text.empty() ? "" : ",") + exactly(mean);
}

std::vector<double> noted_means(const model_file& model) {
  const auto parse_means = [&](const std::string& text) {
    std::vector<double> means;
    std::istringstream items(text);
    for (std::string item; std::getline(items, item, ',');) {
      means.push_back(to_number<double>(item).value_or(HUGE_VAL));
      if (!std::isfinite(means.back())) refuse("a mean is not finite");
    }
    if (std::ssize(means) != model.inputs()) refuse("each input needs one mean");
    return means;
  };
  return parse_note(model, "missing_means", parse_means).value_or(std::vector<double>());
}

void note_places(model_file& model, const column_places& places) {
  std::string& text = model.info().notes["column_numbers"];
  for (const index_t column : places.columns) text += sentence(text.empty() ? "" : ",", column + 1);
  model.info().notes["table_width"] = std::to_string(places.width);
}

std::optional<column_places> noted_places(const model_file& model) {
  const auto parse_count = [](const std::string& text) {
    const index_t count = to_number<index_t>(text).value_or(0);
    if (count < 1) refuse("not a count");
    return count;
  };
  const auto parse_places = [&](const std::string& text) {
    column_places places{{}, parse_note(model, "table_width", parse_count).value_or(0)};
    std::istringstream items(text);
    for (std::string item; std::getline(items, item, ',');) {
      if (places.columns.emplace_back(parse_count(item) - 1) >= places.width) refuse("no such column");
    }
    if (std::ssize(places.columns) != model.inputs()) refuse("each input needs one column");
    return places;
  };
  return parse_note(model, "column_numbers", parse_places);
}

void note_preparation(model_file& model, const image_preparation& preparation) {
  auto& notes = model.info().notes;
  if (const auto& crop = preparation.reading.crop)
    notes["crop"] = sentence(crop->x, ',', crop->y, ',', crop->width, ',', crop->height);
  if (const auto& resize = preparation.reading.resize) notes["resize"] = size_text(*resize);
  if (preparation.shape) notes["image_size"] = size_text(*preparation.shape);
}

image_preparation noted_preparation(const model_file& model) {
  const auto parse_model_size = [&](const std::string& text) {
    const paraxis::image_shape shape = parse_size(text);
    if (shape.pixels() != model.inputs()) refuse("each input needs one pixel");
    return shape;
  };
  return {{parse_note(model, "crop", parse_crop), parse_note(model, "resize", parse_model_size)},
          parse_note(model, "image_size", parse_model_size)};
}

}  // namespace cli
