#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "paraxis/backend/common/rank_rows.hpp"
#include "paraxis/cmace/entry_points.hpp"
#include "paraxis/cmace/scores.hpp"
#include "paraxis/data/shape_checks.hpp"
#include "paraxis/primitives/blas/table_products.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

template <class T, class K>
void deliver(const K& k, const matrix_ref<const double>& from, const matrix_ref<T>& to, double factor) {
  const buffer<T> rounded = k.template allocate<T>(to.rows, to.cols);
  scale_into(k, from, rounded.ref(), {factor});
  k.copy(rounded.cref(), to);
  k.finish();
}

template <class Model, class K>
Model train_filter(const context<K>& where, const table_ref& images, const std::vector<double>& targets,
                   const typename Model::options_type& options) {
  where.ranks.require_same([&] { return serialize_options(options); });
  return images.with_dense([&](const auto& own) {
    require_target_each(targets, own.rows);
    const gathered_rows all(where, own);  // T pairs every image with every other.
    if (const auto shape = options.shape) {
      require(all.ref().cols == shape->pixels(), "the images have ", all.ref().cols, " pixels, but ",
              shape->height, " x ", shape->width, " is ", shape->pixels(), "; pass each image as a row");
    }
    const std::vector<double> wanted = checked_targets(
        where.ranks.all_gather(targets.empty() ? std::vector(own.rows, 1.0) : targets), all.ref().rows);
    return train(where, image_set(where.k, all.ref()), wanted, options);
  });
}

template <class Model, class K>
buffer<double> score_images(const K& k, const Model& model, const table_ref& probes,
                            const typename Model::options_type& options) {
  return probes.with_dense([&](const auto& stored) { return score_probes(k, model, stored, options); });
}

template <class Model, class K>
buffer<double> score_scene(const K& k, const Model& model, image_shape shape, const table_ref& scene,
                           const progress_callback& progress) {
  return score_map(k, model, shape, read_images(k, scene), {progress, "search"});
}

template <class K>
buffer<double> correlation_plane_of(const K& k, const mace_model& model, const table_ref& probe) {
  return correlation_planes(k, model, read_images(k, probe).pixels());
}

template <class K>
buffer<double> sidelobe_ratios(const K& k, const mace_model& model, const table_ref& probes,
                               const sidelobe_options& ring, const progress_callback& progress) {
  return probes.with_dense([&](const auto& stored) {
    buffer<double> ratios = k.template allocate<double>(stored.rows, 1);
    for_finite_pieces(k, stored, 6 * model.pixels, {progress, "planes"},
                      [&](index_t first, const auto& piece) {
                        const buffer<double> planes = correlation_planes(k, model, widened(k, piece).cref());
                        k.for_items(piece.rows, measure_peaks{planes.cref(), model.shape, ring.peak_radius,
                                                              ring.radius, ratios.data() + first});
                      });
    return ratios;
  });
}

template <class K>
buffer<double> load_images(const K& k, const table_ref& images) {
  return read_images(k, images).take_pixels();
}

template <class K>
buffer<double> select_images(const K& k, const matrix_ref<const double>& loaded,
                             const std::vector<index_t>& rows) {
  buffer<double> chosen = k.template allocate<double>(std::ssize(rows), loaded.cols);
  convert(k, loaded, chosen.ref(), {.source_rows = upload(k, rows).data()});
  return chosen;
}

template <class K>
buffer<double> noisy_images(const K& k, const table_ref& images, double snr_db, std::uint64_t seed) {
  image_set noisy = read_images(k, images);
  run_task(k, normal_draws{noisy.writable_pixels(),
                           substream(seed, 1),
                           {std::pow(10, -snr_db / 20), true},
                           upload(k, noisy.deviations()).data()});
  return noisy.take_pixels();
}

template <class K>
double silverman_width_for(const K& k, const table_ref& images) {
  return silverman_width_of(read_images(k, images));
}

template <class K>
std::vector<double> compare_signals(const K& k, const table_ref& a, const table_ref& b, double sigma) {
  require_sigma(sigma);
  const image_set first = read_signals(k, a);
  const image_set second = read_signals(k, b);
  const auto shape = [](const auto& stored) { return concat(stored.rows, " x ", stored.cols); };
  if (first.pixels().rows != 1 || second.pixels().rows != 1 || first.pixels().cols != second.pixels().cols)
    throw invalid_input(concat("the signals must be vectors of one length, not ", a.with_dense(shape),
                               " and ", b.with_dense(shape)));
  const buffer<double> means = k.template allocate<double>(1, 2);
  run_task(k, compare_signal_pair{first.pixels().data, second.pixels().data, first.pixels().cols, sigma,
                                  means.data()});
  return fetch(k, means);
}

template <class K>
buffer<double> correntropy_by_lag(const K& k, const table_ref& x, const kernel_width& width,
                                  const correntropy_options& options) {
  const image_set signals = read_signals(k, x);
  const pixel_range range = signals.range(k);
  const correntropy_method method = resolve(options.method, range, width, 1, signals.pixels().cols);
  return correntropy_sums(k, method, range, width).by_lag(signals.pixels(), {options.progress, "lags"});
}

template <class K>
buffer<double> correntropy_by_pair(const K& k, const table_ref& a, const table_ref& b, const table_ref& v,
                                   const kernel_width& width, const correntropy_options& options) {
  const image_set first = read_images(k, a);
  const image_set second = read_images(k, b);
  const image_set lags = read_signals(k, v);
  const index_t length = first.pixels().cols;
  require(second.pixels().cols == length, "the rows of a have ", length, " values, but those of b have ",
          second.pixels().cols);
  require_shape(lags.pixels(), 1, length, "v");

  const buffer<double> factors = k.template allocate<double>(2, length);
  factor_inverse(k, lags.pixels(), 1, factors.ref());
  const pixel_range range = first.range(k).with(second.range(k));
  const correntropy_method method =
      resolve(options.method, range, width, std::min(first.pixels().rows, second.pixels().rows), length);
  return correntropy_sums(k, method, range, width)
      .matrix(factors.cref(), first.pixels(), second.pixels(), {options.progress, "matrix"});
}

template <class K>
buffer<double> draw_projection(const K& k, index_t cols, const random_projection_options& options) {
  buffer<double> draws = lasting_buffer<double>(k, cols, options.components);
  run_task(k, normal_draws{draws.ref(),
                           substream(options.seed, 0),
                           {1 / std::sqrt(static_cast<double>(options.components))}});
  k.finish();
  return draws;
}

template <class T, class K>
void apply_projection(const K& k, const table_ref& table, const matrix_ref<const double>& draws,
                      const matrix_ref<T>& out, const progress_callback& progress) {
  const matrix_ref<const T> x = table.dense<T>();
  require_fitted_columns(x, draws.rows, "the fitted one had ");
  require_shape(out, x.rows, draws.cols, "the output");
  require_apart(x, out);
  if (!out.empty())
    finite_gemm(k, unmapped(x), draws, fastest_precision<T>(k, x), nullptr, out, {progress, "transform"});
}

}  // namespace paraxis::detail
