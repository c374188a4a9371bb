#pragma once

#include <Eigen/Core>
#include <concepts>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "paraxis/cmace/options.hpp"
#include "paraxis/cmace/image_weights.hpp"
#include "paraxis/core/facade_access.hpp"
#include "paraxis/cmace/correntropy_sums.hpp"
#include "paraxis/cmace/mace_tasks.hpp"

namespace paraxis::detail {

/// A trained CMACE filter, in a back end's memory. The kernel's peak cancels in a score, so here it is 1.
class cmace_model {
 public:
  static constexpr const char* name = "cmace";

  template <filter_kernels K>
  cmace_model(const K& k, const image_set& images, const Eigen::VectorXd& targets,
              const cmace_options& options, const rank_group& ranks)
      : pixels_(images.pixels().cols),
        width_{options.sigma ? *options.sigma : silverman_width_of(images), options.tolerance} {
    require_width(width_.sigma);
    const matrix_ref<const double> x = images.pixels();
    const correntropy_sums sums(k, resolve(options.method, images.range(), width_, x.rows, x.cols),
                                images.range(), width_, ranks);
    rank_ = sums.rank();

    const buffer<double> v = sums.by_lag(x, {options.progress, "lags"});
    stage(options.progress, "inverse").report(0.0);
    const buffer<double> factors = k.template allocate<double>(2, pixels_);
    factor_inverse(k, v.data(), 1 + options.white_noise, factors.ref());
    const buffer<double> t = sums.matrix(factors.cref(), x, x, {options.progress, "matrix"});
    solution_ =
        weigh_images(delivered<double>(k, t.cref()), targets, options.regularization, images.blanks());

    stage(options.progress, "filter").report(0.0);
    const std::optional<bump_factors> bumps = fewest_bumps(images.range(), width_);
    if (bumps && rank_) {
      tabulate(k, x, factors.cref(), *bumps);
    } else {
      images_ = lasting_buffer<double>(k, x.rows, pixels_);
      factors_ = lasting_buffer<double>(k, 2, pixels_);
      k.copy(x, images_.ref());
      k.copy(factors.cref(), factors_.ref());
    }
    k.finish();
  }

  [[nodiscard]] index_t pixels() const { return pixels_; }
  [[nodiscard]] double sigma() const { return width_.sigma; }
  [[nodiscard]] correntropy_method method() const {
    return rank_ ? correntropy_method::factored : correntropy_method::direct;
  }
  [[nodiscard]] std::optional<index_t> rank() const { return rank_; }
  [[nodiscard]] const std::vector<warning>& warnings() const { return solution_.warnings; }

  /// A score is the sum of these, by pixel and channel, times a probe's `channels_of`. The direct method has
  /// none.
  [[nodiscard]] matrix_ref<const double> coefficients() const { return mixtures_.cref(); }
  [[nodiscard]] signal_set channels_of(const matrix_ref<const double>& image) const {
    return {image, {.grid = grid_}, grid_.count};
  }

  /// All is resident.
  template <class P, filter_kernels K>
  void score(const K& k, const matrix_ref<const P>& probes, double* scores) const {
    if (!rank_) {
      const buffer<double> t = k.template allocate<double>(probes.rows, images_.rows());
      direct_matrix(k, factors_.cref(), widened(k, probes).cref(), images_.cref(), sigma(), t.ref(), {});
      k.for_items(probes.rows, weigh_pixels<double>{t.cref(), upload(k, solution_.weights).data(), scores});
    } else if constexpr (std::same_as<P, std::uint8_t>) {
      k.look_up(probes, table_.data(), scores);
    } else {
      k.for_items(probes.rows, sum_responses<P>{probes, table_.data(), grid_, mixtures_.data(), scores});
    }
  }

 private:
  friend struct saved_layout<cmace_model>;

  cmace_model() = default;

  /// Sums over the training images and over V's inverse once, so that a probe meets each pixel just once.
  template <filter_kernels K>
  void tabulate(const K& k, const matrix_ref<const double>& x, const matrix_ref<const double>& factors,
                const bump_factors& bumps) {
    grid_ = bumps.of_probes;
    mixtures_ = lasting_buffer<double>(k, pixels_, grid_.count);
    table_ = lasting_buffer<double>(k, pixels_, grey_levels);
    k.for_items(ceil_div(pixels_, gather_bumps::band),
                gather_bumps{x, upload(k, solution_.weights).data(), bumps.of_training, mixtures_.ref()});
    apply_inverse(k, factors, mixtures_.ref().transposed(), bumps.gain);

    const buffer<double> at_greys = k.template allocate<double>(grid_.count, grey_levels);
    k.for_entries(grey_levels, grid_.count, tabulate_bumps{grid_, at_greys.ref()});
    k.product(as_is(mixtures_.ref()), as_is(at_greys.ref()), table_.ref(), assigning);
  }

  index_t pixels_ = 0;
  kernel_width width_;
  std::optional<index_t> rank_;
  image_weights solution_;

  // The factored method's.
  level_grid grid_;
  buffer<double> mixtures_;
  buffer<double> table_;

  // The direct method's.
  buffer<double> images_;
  buffer<double> factors_;
};

}  // namespace paraxis::detail
