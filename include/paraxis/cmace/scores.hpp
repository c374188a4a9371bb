#pragma once

#include <algorithm>
#include <concepts>
#include <optional>

#include "paraxis/cmace/cmace_filter.hpp"
#include "paraxis/cmace/images.hpp"
#include "paraxis/cmace/mace_filter.hpp"
#include "paraxis/data/mapped_table.hpp"
#include "paraxis/data/pieces.hpp"

// Scores probes, and windows of them, with either kind of filter.
namespace paraxis::detail {

/// Calls `use(first, piece)` on pieces of a user's images that are resident and finite.
template <class P, filter_kernels K, class Use>
void for_finite_pieces(const K& k, const matrix_ref<const P>& images, index_t doubles_each,
                       const stage& stage, Use use) {
  for_resident_pieces(k, images, doubles_each, stage, [&](index_t first, const matrix_ref<const P>& piece) {
    if constexpr (real_scalar<P>) {
      if (const std::optional<cell> bad = find_non_finite(k, unmapped(piece)))
        throw non_finite_value(first + bad->row, bad->col);
    }
    use(first, piece);
  });
}

/// `scores` gets every resident image's every window.
template <class P, filter_kernels K, class Model>
void score_windows(const K& k, const Model& model, const matrix_ref<const P>& images,
                   const window_places& where, double* scores, const stage& stage) {
  const partition pieces = in_bounded_pieces<K>(images.rows * where.places.pixels(), 4 * model.pixels);
  const buffer<P> scratch = k.template allocate<P>(pieces.piece, model.pixels);
  for (index_t i = 0; i < pieces.count(); ++i) {
    stage.report(i, pieces.count());
    const matrix_ref<P> windows = scratch.ref().middle_rows(0, pieces.size(i));
    k.for_entries(where.window.height, windows.rows, cut_windows<P>{images, where, pieces.first(i), windows});
    score_resident(k, model, windows.read_only(), scores + pieces.first(i));
  }
}

/// A resident column.
template <class P, filter_kernels K, class Model, class Options>
buffer<double> score_probes(const K& k, const Model& model, const matrix_ref<const P>& probes,
                            const Options& options) {
  const image_shape shape = options.shape.value_or(image_shape{});
  const index_t side = 2 * options.shifts + 1;
  buffer<double> scores = k.template allocate<double>(probes.rows, 1);
  if (std::same_as<Model, mace_model> && options.shifts == 0) {
    // A linear score is finite only if all its pixels are, which spares a pass.
    for_resident_pieces(k, probes, probes.cols, {options.progress, "score"},
                        [&](index_t first, const matrix_ref<const P>& piece) {
                          score_resident(k, model, piece, scores.data() + first);
                        });
    if (scores.rows() == 0 || !find_non_finite(k, unmapped(scores.cref()))) return scores;
  }
  for_finite_pieces(
      k, probes, probes.cols + side * side, {options.progress, "score"},
      [&](index_t first, const matrix_ref<const P>& piece) {
        if (options.shifts == 0) return score_resident(k, model, piece, scores.data() + first);
        const buffer<double> shifted = k.template allocate<double>(piece.rows, side * side);
        score_windows(k, model, piece, {shape, shape, {side, side}, options.shifts}, shifted.data(), {});
        k.for_entries(piece.rows, 1, fold_each_row{shifted.cref(), false, scores.data() + first});
      });
  return scores;
}

/// Fills `map` by overlap-save FFT, a tile of the scene at a time. The tile and the filter are flattened with
/// the same row stride, so a 1-D correlation gives the 2-D one.
template <filter_kernels K, class Model>
void correlate_tiles(const K& k, const Model& model, image_shape shape, const matrix_ref<const double>& scene,
                     const matrix_ref<double>& map, const stage& stage) {
  const auto places_for = [](index_t filter, index_t places) {
    const auto side = power_of_two_from(std::max<index_t>(3 * filter, 128));
    return partition{places, std::min(places, side - filter + 1)};
  };
  const partition down = places_for(shape.height, map.rows);
  const partition across = places_for(shape.width, map.cols);
  const image_shape tile{down.piece + shape.height - 1, across.piece + shape.width - 1};
  const matrix_ref<const double> coefficients = coefficients_of(model);
  const buffer<double> filters =
      k.template allocate<double>(coefficients.cols, (shape.height - 1) * tile.width + shape.width);
  k.for_entries(filters.cols(), filters.rows(),
                widen_filter{coefficients, shape.width, tile.width, filters.ref()});

  const buffer<double> pixels = k.template allocate<double>(tile.height, tile.width);
  const buffer<double> sums = k.template allocate<double>(down.piece, tile.width);
  const signal_set signals =
      channels_of(model, packed_ref(pixels.data(), 1, tile.pixels(), row_major, K::on_device));
  for (index_t i = 0; i < down.count() * across.count(); ++i) {
    stage.report(i, down.count() * across.count());
    // The last tiles overlap the ones before, so that all are whole.
    const index_t top = std::min(down.first(i / across.count()), map.rows - down.piece);
    const index_t left = std::min(across.first(i % across.count()), map.cols - across.piece);
    scale_into(k, scene.block(top, left, tile.height, tile.width), pixels.ref());
    sum_correlations(
        k, {{filters.cref()}, signals, false, (down.piece - 1) * tile.width + across.piece, sums.data()}, {});
    scale_into(k, sums.ref(), map.block(top, left, down.piece, across.piece));
  }
}

template <filter_kernels K, class Model>
buffer<double> score_map(const K& k, const Model& model, image_shape shape, const image_set& scene,
                         const stage& stage) {
  const matrix_ref<const double> pixels = scene.pixels();
  require(pixels.rows >= shape.height && pixels.cols >= shape.width, "the scene is ", pixels.rows,
          " high and ", pixels.cols, " wide, which cannot hold the filter's ", shape.height, " and ",
          shape.width);
  const image_shape places{pixels.rows - shape.height + 1, pixels.cols - shape.width + 1};
  buffer<double> map = k.template allocate<double>(places.height, places.width);
  if (coefficients_of(model).empty()) {
    score_windows(k, model, packed_ref(pixels.data, 1, pixels.rows * pixels.cols, row_major, K::on_device),
                  {{pixels.rows, pixels.cols}, shape, places}, map.data(), stage);
  } else {
    correlate_tiles(k, model, shape, pixels, map.ref(), stage);
  }
  return map;
}

}  // namespace paraxis::detail
