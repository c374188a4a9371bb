#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "paraxis/cmace.hpp"
#include "paraxis/filter_bank.hpp"
#include "paraxis/io/saved/transfer.hpp"
#include "paraxis/mace.hpp"
#include "paraxis/random_projection.hpp"

// The saved layout of the filters and their projection. These names are stable; docs/models.md lists them.
namespace paraxis::detail {

template <>
inline constexpr correntropy_method last_value<correntropy_method> = correntropy_method::direct;

/// Returns the number of training images.
index_t transfer_image_weights(auto& file, auto& solution) {
  file.tensor("weights", solution.weights, {any_length});
  require(!solution.weights.empty(), "the filter has no training images");
  file.warnings(solution.warnings, std::ssize(solution.weights));
  return std::ssize(solution.weights);
}

/// The checks keep a corrupt grid from sending a probe's look-up out of bounds.
void transfer_grid(auto& file, auto& grid) {
  file.result("grid_origin", grid.origin);
  file.result("grid_origin_place", grid.origin_place);
  file.result("grid_step", grid.step);
  file.result("grid_count", grid.count);
  file.result("grid_sharpness", grid.sharpness);
  file.result("grid_reach", grid.reach);
  file.result("grid_decay", grid.decay);
  require(grid.count >= 1 && grid.count <= index_t{1} << 16, "a grid cannot have ", grid.count, " levels");
  require(grid.step >= std::numeric_limits<double>::min() && grid.sharpness >= 0 && grid.reach >= 0 &&
              grid.decay >= 0 && grid.decay <= 1,
          "the grid's step or the shape of its bumps is out of range");
}

template <>
struct saved_layout<cmace_model> {
  static constexpr std::string_view bank_kind = "cmace_bank";

  static void transfer(auto& file, const cmace_options& options, auto& model) {
    file.result("pixels", model.pixels);
    const index_t pixels = model.pixels;
    require(pixels >= 1 && (!options.shape || options.shape->pixels() == pixels),
            "the filter's shape does not have its ", pixels, " pixels");
    file.result("sigma", model.width.sigma);
    file.result("tolerance", model.width.tolerance);
    checked_width(model.width.sigma, model.width.tolerance);
    file.result("rank", model.rank);
    require(model.rank.value_or(1) >= 1, "the kernel's rank must be at least 1");
    const index_t images = transfer_image_weights(file, model.solution);
    if (model.rank) {
      transfer_grid(file, model.grid);
      file.tensor("table", model.table, {pixels, grey_levels});
      file.tensor("mixtures", model.mixtures, {pixels, model.grid.count});
    } else {
      file.tensor("images", model.images, {images, pixels});
      file.tensor("factors", model.factors, {2, pixels});
    }
  }
};

template <>
struct saved_layout<mace_model> {
  static constexpr std::string_view bank_kind = "mace_bank";

  static void transfer(auto& file, const mace_options& options, auto& model) {
    file.result("shape", model.shape);
    require(model.shape == options.shape, "the filter's shape is not the one in its options");
    if constexpr (requires { model.pixels = 0; }) model.pixels = model.shape.pixels();  // Only when reading.
    file.tensor("filter", model.filter, {model.pixels});
    transfer_image_weights(file, model.solution);
  }
};

template <class Filter, class T, class Model>
struct filter_layout : facade_layout<Filter, T>, saved_layout<Model> {
  static constexpr std::string_view kind = Model::name;

  static index_t inputs(const Model& model) { return model.pixels; }
};

template <class T, class Backend>
struct saved_layout<cmace<T, Backend>> : filter_layout<cmace<T, Backend>, T, cmace_model> {};

template <class T, class Backend>
struct saved_layout<mace<T, Backend>> : filter_layout<mace<T, Backend>, T, mace_model> {};

template <class Filter>
struct saved_layout<filter_bank<Filter>> {
  using of_filter = saved_layout<Filter>;

  static constexpr std::string_view kind = of_filter::bank_kind;
  static constexpr std::string_view scalar = of_filter::scalar;

  static model_record record_of(const filter_bank<Filter>& bank) {
    model_record record{std::string{kind}, std::string{scalar}};
    for (const Filter& filter : bank.filters()) record.members.push_back(of_filter::record_of(filter));
    record.inputs = record.members.front().inputs;
    model_writer file(record, bank.backend());
    auto options = bank.options();
    transfer_options(file, options);
    file.tensor("classes", std::vector<index_t>(bank.classes().begin(), bank.classes().end()), {any_length});
    return record;
  }

  static filter_bank<Filter> restore(const model_record& record, const backend_of<Filter>& backend) {
    model_reader file(record, backend);
    typename Filter::options_type options;
    transfer_options(file, options);
    filter_bank<Filter> bank(options, backend);

    std::vector<index_t> classes;
    file.tensor("classes", classes, {std::ssize(record.members)});
    require(!classes.empty() && classes.front() >= 0 && classes.back() <= std::numeric_limits<int>::max() &&
                std::ranges::adjacent_find(classes, std::greater_equal()) == classes.end(),
            "a bank's classes are one or more labels from 0, in ascending order");
    bank.classes_.assign(classes.begin(), classes.end());
    for (const model_record& member : record.members) {
      require(member.kind == of_filter::kind && member.inputs == record.inputs,
              "the bank's filters are not all of its kind and size");
      bank.filters_.push_back(of_filter::restore(member, backend));
    }
    return bank;
  }
};

template <class T, class Backend>
struct saved_layout<random_projection<T, Backend>> : facade_layout<random_projection<T, Backend>, T> {
  static constexpr std::string_view kind = "random_projection";

  static index_t inputs(const buffer<double>& draws) { return draws.rows(); }

  static void transfer(auto& file, const random_projection_options& options, auto& draws) {
    file.tensor("projection", draws, {any_length, options.components});
    require(draws.rows() >= 1, "the projection takes no columns");
  }
};

}  // namespace paraxis::detail
