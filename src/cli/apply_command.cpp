#include "apply_command.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <optional>

#include "apply_tables.hpp"
#include "as_eigen.hpp"
#include "console.hpp"
#include "image_files.hpp"
#include "loaded_model.hpp"
#include "matrix_file.hpp"
#include "open_table.hpp"
#include "stopwatch.hpp"

namespace cli {
namespace {

struct apply_settings {
  std::string model;
  std::vector<std::string> files;
  std::optional<std::string> out;
  std::optional<index_t> nearest;
  std::optional<std::string> distances;
  std::optional<missing_rule> missing;
  table_settings table;  ///< Without the file, and what the model settles.
  paraxis::io::image_options images;
  backend_settings backend;
  bool json = false;
};

std::vector<flag_group> apply_flags(apply_settings& settings) {
  flag files =
      list_flag("FILE", "FILE", "Tables (- is standard input) or, for a filter, images or folders of them",
                settings.files);
  files.takes_several = true;
  std::vector<flag_group> groups{
      {"Applying",
       {text_flag("MODEL", "MODEL", "A file that --save wrote", settings.model), files,
        text_flag("--out", "OUT", "Write the results to a .csv or .npy file", settings.out),
        number_flag<index_t>("--nearest", "M", "For k-means, give each row's M nearest clusters",
                             settings.nearest, 1),
        text_flag("--distances", "OUT", "Write the distances of --nearest to a .csv or .npy file",
                  settings.distances),
        choice_flag<missing_rule>(
            "--missing", "What to do about missing cells (default mean if the fit's was, else refuse)",
            settings.missing, {missing_rule::refuse, missing_rule::drop, missing_rule::mean}),
        json_flag(settings.json)}},
      selection_flags(settings.table),
      reading_flags(settings.table),
      image_flags(settings.images),
      backend_flags(settings.backend)};
  for (auto common = groups.begin() + 1; common != groups.end(); ++common) {
    std::erase_if(common->flags, [](const flag& each) {
      return each.name == "FILE" || each.name == "--weights" || each.name == "--missing" ||
             each.name == "--seed";
    });
    for (flag& each : common->flags) {
      if (each.name == "--dtype") each.help = "Precision, which must be the model's";
    }
  }
  return groups;
}

/// How each file is to be read for this model.
table_settings table_settings_for(const loaded_model& model, const apply_settings& settings) {
  table_settings table = settings.table;
  table.type = model.type();
  table.model = model.inputs();
  table.reads_narrow = true;
  table.reads_sparse = true;
  if (model.is_complex()) table.expected = contents::real_or_complex_matrix;
  table.missing =
      settings.missing.value_or(model.fills_missing_cells() ? missing_rule::mean : missing_rule::refuse);
  if (table.missing == missing_rule::mean && table.model->means.empty())
    refuse("--missing mean: this model has no means to fill in; fit it with --missing mean too");
  if (settings.images.crop || settings.images.resize)
    print_note("--crop and --resize have no effect on a table");
  return table;
}

void require_size(const image_stack& images, std::optional<paraxis::image_shape> shape, index_t pixels) {
  if (shape ? images.shape == *shape : images.shape.pixels() == pixels) return;
  refuse(quote(images.files.front()), " is ", images.shape.width, " x ", images.shape.height,
         " pixels, but the model takes ",
         shape ? sentence(shape->width, " x ", shape->height) : sentence(pixels),
         "; give it that size with --resize or --crop");
}

applied_rows apply_to_images(const loaded_model& model, const apply_settings& settings) {
  auto [reading, shape] = model.preparation();
  if (settings.images.crop) reading.crop = settings.images.crop;
  if (settings.images.resize) reading.resize = settings.images.resize;
  image_stack images;
  images.read({0, images.add("apply", settings.files)}, reading, settings.backend.memory);
  require_size(images, shape, model.inputs().count);

  const shared_matrix<double> pixels{
      paraxis::host_view<const double>(images.pixels.data(), images.count(), images.shape.pixels(),
                                       paraxis::row_major),
      nullptr};
  any_matrix rows = pixels;
  if (model.type() == dtype::f32) {
    const auto rounded = std::make_shared<const Eigen::MatrixXf>(as_eigen(pixels).cast<float>());
    rows = share(*rounded, rounded);
  }
  const stopwatch watch;
  return {model.map(rows), images.count(), images.files, watch.seconds()};
}

/// A filter takes such a file for an image a row.
bool is_named_as_table(const std::string& file) {
  constexpr std::array endings{".csv",   ".tsv",   ".txt",   ".arff", ".npy", ".npz", ".mtx",
                               ".fvecs", ".bvecs", ".ivecs", ".gz",   ".zst", ".xz",  ".bz2"};
  return file == "-" ||
         std::ranges::any_of(endings, [&](const char* ending) { return has_ending(file, ending); });
}

void check_inputs(const apply_settings& settings) {
  if (std::ranges::count(settings.files, "-") > 1) refuse("standard input can be read only once");
  if (settings.distances && !settings.nearest) refuse("--distances needs --nearest M, such as --nearest 1");
  output_file::require_none_is(settings.model);
  for (const std::string& file : settings.files) output_file::require_none_is(file);
}

std::string summarize(const loaded_model& model, const applied_rows& applied, bool are_images) {
  std::string kinds;
  for (const std::string& kind : model.kinds()) kinds += (kinds.empty() ? "" : " and ") + kind;
  return sentence("Applied ", kinds, " to ", count_of(applied.count, are_images ? "image" : "row"), "\n\n",
                  result_table(applied, model.headings()));
}

json apply_keys(const loaded_model& model, const applied_rows& applied) {
  if (!applied.is_complete) print_note("the results exceed --memory, so they are only in the file of --out");
  json keys{{"model", model.kinds()},
            {"rows", applied.count},
            {"names", applied.labels.empty() || !applied.is_complete ? json() : json(applied.labels)},
            {"result", applied.is_complete ? result_list(applied.results, model.takes_images()) : json()}};
  if (const auto* nearest = std::get_if<nearest_results>(&applied.results))
    keys["distances"] = applied.is_complete ? result_list(nearest->distances, false) : json();
  return keys;
}

applied_rows written(applied_rows applied, const loaded_model& model, result_files& files) {
  if (const auto* values = std::get_if<any_matrix>(&applied.results)) {
    files.out.require_format_for(*values);
    files.out.write(*values, model.headings(), applied.labels);
  } else {
    files.write_in_pieces(model, !applied.labels.empty(),
                          [&](const row_writer& write) { write(applied.results, applied.labels); });
  }
  return applied;
}

applied_rows apply_and_write(const loaded_model& model, const apply_settings& settings, bool are_images,
                             result_files& out) {
  if (are_images) return written(apply_to_images(model, settings), model, out);
  const table_files files{settings.files, table_settings_for(model, settings), settings.backend};
  const auto has_no_pieces = [&](const std::string& file) {
    table_settings table = files.reading;
    table.file = file;
    return is_read_whole(table);
  };
  if (!settings.backend.memory || model.is_complex() || settings.table.reading.transpose ||
      std::ranges::any_of(files.names, has_no_pieces))
    return written(apply_to_tables(model, files), model, out);
  return apply_in_pieces(model, files, out, settings.json && !settings.out);
}

void run_apply(const apply_settings& settings) {
  result_files files{{"--out", settings.out}, {"--distances", settings.distances}};
  check_inputs(settings);
  start_backend(settings.backend);
  loaded_model model(settings.model, settings.backend);
  if (settings.nearest) model.ask_for_nearest(*settings.nearest);
  if (settings.table.type.value_or(model.type()) != model.type())
    refuse("--dtype: the model was fitted in ", name_of(model.type()), ", and is applied in that");

  const bool are_images = model.takes_images() && !is_named_as_table(settings.files.front());
  const applied_rows applied = apply_and_write(model, settings, are_images, files);
  print_result(settings.json ? json_result(apply_keys(model, applied), settings.backend.kind, model.type(),
                                           applied.seconds)
                             : summarize(model, applied, are_images));
  files.out.commit();
  files.distances.commit();
}

}  // namespace

command apply_command() {
  const auto settings = std::make_shared<apply_settings>();
  return {"apply", "Apply a saved model to new rows or images",
          "  paraxis pca old.csv --components 2 --save axes.safetensors\n"
          "  paraxis apply axes.safetensors new.csv --out scores.csv\n"
          "  paraxis apply index.safetensors queries.npy --nearest 8 --out lists.npy\n"
          "  paraxis apply ann.safetensors photos/ --json",
          apply_flags(*settings), [settings] { with_second_reading([&] { run_apply(*settings); }); }};
}

}  // namespace cli
