#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "paraxis/backend/common/context.hpp"
#include "paraxis/cmace/kernel_features.hpp"
#include "paraxis/cmace/options.hpp"
#include "paraxis/cmace/toeplitz.hpp"

// The correntropy vector v and matrix T, by the direct or the factored method, for resident images and a
// kernel of peak 1.
namespace paraxis::detail {

inline double silverman_width_of(const image_set& images) {
  require(images.deviation() > 0, "every pixel of every image is ", images.minimum(),
          ", so the images are blank and Silverman's width is 0");
  const auto count = static_cast<double>(images.pixels().rows * images.pixels().cols);
  return std::pow(4 / (3 * count), 0.2) * images.deviation();
}

inline correntropy_method resolve(correntropy_method asked, const pixel_range& range,
                                  const kernel_width& width, index_t images, index_t pixels) {
  const std::optional<bump_factors> bumps = fewest_bumps(range, width);
  require(bumps || asked != correntropy_method::factored, "a width of ", width.sigma,
          " is too narrow to factor over pixels from ", range.minimum, " to ", range.maximum,
          "; use the direct method");
  if (asked != correntropy_method::automatic) return asked;
  if (!bumps) return correntropy_method::direct;

  const index_t levels = bumps->of_probes.count;
  const bool fits = levels <= 2 * grey_levels || levels * pixels <= index_t{1} << 26;
  // Costs, in exponentials for each pixel of each image. The direct method also pays for scoring, taken as
  // one probe for each image.
  const auto n = static_cast<double>(images);
  const double factored = static_cast<double>(levels) * (2 + n / 200);
  const double direct = static_cast<double>(pixels) * (1.5 * n + 1);
  return fits && factored <= direct ? correntropy_method::factored : correntropy_method::direct;
}

/// out = T(a, b), term by term. `a`, `b` and `out` are packed by rows. Each of several ranks writes only some
/// of it.
template <filter_kernels K>
void direct_matrix(const K& k, const matrix_ref<const double>& factors, const matrix_ref<const double>& a,
                   const matrix_ref<const double>& b, double sigma, const matrix_ref<double>& out,
                   const stage& stage, const rank_group& ranks = {}) {
  const bool is_symmetric = a.data == b.data;
  const index_t shares = ceil_div(a.cols, sum_kernel_by_diagonal::diagonals_each);
  const index_t terms = b.rows * a.cols * a.cols;
  const partition bands{a.rows,
                        is_symmetric ? 1 : std::clamp<index_t>((index_t{1} << 28) / terms, 1, a.rows)};
  const buffer<double> sums = k.template allocate<double>(bands.piece * b.rows, shares);
  for (index_t band = ranks.rank(); band < bands.count(); band += ranks.size()) {
    stage.report(band, bands.count());
    const index_t first = bands.first(band);
    const index_t skipped = is_symmetric ? first : 0;
    const index_t pairs = bands.size(band) * (b.rows - skipped);
    k.for_items(pairs * shares, sum_kernel_by_diagonal{factors, a.middle_rows(first, bands.size(band)),
                                                       b.corner(skipped, 0), 1 / sigma, shares, sums.data()});
    k.for_entries(pairs, 1, fold_each_row{sums.cref(), true, &out(first, skipped)});
    k.finish();
  }
  if (is_symmetric) k.for_entries(out.rows, out.cols, make_hermitian<double>{out, false});
}

/// The sums of one kernel over images whose pixels lie in one range. Ranks that all have the images
/// share the work: v by images, and T by channels or by rows.
template <filter_kernels K>
class correntropy_sums {
 public:
  /// The method is not `automatic`.
  correntropy_sums(const K& k, correntropy_method method, const pixel_range& range, const kernel_width& width,
                   rank_group ranks = {})
      : k_(k), ranks_(std::move(ranks)), sigma_(width.sigma) {
    if (method == correntropy_method::factored) features_.emplace(k, range, width);
  }

  [[nodiscard]] std::optional<index_t> rank() const {
    return features_ ? std::make_optional(features_->rank()) : std::nullopt;
  }

  /// v, as a row.
  [[nodiscard]] buffer<double> by_lag(const matrix_ref<const double>& all, const stage& stage) const {
    const auto [first, count] = own_share(all.rows);
    const matrix_ref<const double> images = all.middle_rows(first, count);
    buffer<double> v = k_.template allocate<double>(1, images.cols);
    if (count == 0) {
      set_zero(k_, v.ref());
    } else if (features_) {
      const signal_set signals = features_->of(images);
      sum_correlations(k_, {signals, signals, true, images.cols, v.data()}, stage);
    } else {
      const partition lags{images.cols, 1024};
      for (index_t band = 0; band < lags.count(); ++band) {
        stage.report(band, lags.count());
        k_.for_items(lags.size(band), sum_kernel_by_lag{images, 1 / sigma_, lags.first(band), v.data()});
      }
    }
    all_reduce_sum(k_, ranks_, v.ref());
    scale_into(k_, v.ref(), v.ref(), {(features_ ? features_->gain() : 1) / static_cast<double>(all.rows)});
    return v;
  }

  /// T(a, b).
  [[nodiscard]] buffer<double> matrix(const matrix_ref<const double>& factors,
                                      const matrix_ref<const double>& a, const matrix_ref<const double>& b,
                                      const stage& stage) const {
    buffer<double> out = k_.template allocate<double>(a.rows, b.rows);
    set_zero(k_, out.ref());  // A rank fills only its share.
    if (features_) {
      factored_matrix(*features_, factors, a, b, out.ref(), stage);
    } else {
      direct_matrix(k_, factors, a, b, sigma_, out.ref(), stage, ranks_);
    }
    all_reduce_sum(k_, ranks_, out.ref());
    return out;
  }

 private:
  /// The first of this rank's share of so many things, and its size.
  [[nodiscard]] std::pair<index_t, index_t> own_share(index_t things) const {
    const index_t first = things * ranks_.rank() / ranks_.size();
    return {first, things * (ranks_.rank() + 1) / ranks_.size() - first};
  }

  /// For some channels F of the images, L' F and then U' F, each with a column for an image.
  [[nodiscard]] std::array<matrix_ref<const double>, 2> whiten(const filter_spectra& factors,
                                                               const signal_set& signals,
                                                               const buffer<double>& workspace) const {
    filtering job{signals, {}};
    std::array<matrix_ref<const double>, 2> columns;
    for (const index_t f : {0, 1}) {
      double* const data = &workspace.ref()(f, 0);
      job.out[f] = packed_ref(data, signals.count(), signals.length(), row_major, K::on_device);
      columns[f] =
          packed_ref(data, signals.values.rows, signals.channels * signals.length(), row_major, K::on_device)
              .transposed();
    }
    filter_signals(k_, factors, job);
    return columns;
  }

  void factored_matrix(const kernel_features& features, const matrix_ref<const double>& factors,
                       const matrix_ref<const double>& a, const matrix_ref<const double>& b,
                       const matrix_ref<double>& out, const stage& stage) const {
    const bool is_symmetric = a.data == b.data;
    const index_t other_rows = is_symmetric ? 0 : b.rows;
    const std::pair<index_t, index_t> channels = own_share(features.rank());
    const partition chunks = in_signal_batches<K>(channels.second, 2 * (a.rows + other_rows), a.cols);
    const buffer<double> workspace = k_.template allocate<double>(2, chunks.piece * a.rows * a.cols);
    const buffer<double> other_workspace =
        k_.template allocate<double>(2, chunks.piece * other_rows * a.cols);
    const filter_spectra filters =
        transform_filters(k_, factors, chunks.piece * std::max(a.rows, b.rows), a.cols, a.cols);
    const buffer<double> term = k_.template allocate<double>(a.rows, b.rows);
    for (index_t chunk = 0; chunk < chunks.count(); ++chunk) {
      stage.report(chunk, chunks.count());
      const auto channels_of = [&](const matrix_ref<const double>& images) {
        return signal_set{images, features.of(images).map, chunks.size(chunk),
                          channels.first + chunks.first(chunk)};
      };
      const auto left = whiten(filters, channels_of(a), workspace);
      const auto right = is_symmetric ? left : whiten(filters, channels_of(b), other_workspace);
      for (const index_t f : {0, 1}) {
        if (is_symmetric) {
          herk(k_, left[f], term.ref());
        } else {
          gemm(k_, adjoint(left[f]), as_is(right[f]), term.ref(), assigning);
        }
        scale_into(k_, term.ref(), out, {f == 0 ? features.gain() : -features.gain(), chunk + f > 0});
      }
    }
  }

  K k_;
  rank_group ranks_;
  double sigma_;
  std::optional<kernel_features> features_;
};

}  // namespace paraxis::detail
