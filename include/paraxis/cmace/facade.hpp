#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "paraxis/cmace/options.hpp"
#include "paraxis/cmace/scores.hpp"
#include "paraxis/cmace/image_weights.hpp"
#include "paraxis/cmace/peaks.hpp"
#include "paraxis/core/facade_access.hpp"
#include "paraxis/backend/common/rank_rows.hpp"
#include "paraxis/backend/common/context.hpp"

namespace paraxis::detail {

/// The public members that `cmace` and `mace` share.
///
/// Images are the rows of a dense Eigen expression, a view or a `device_matrix`, of `std::uint8_t`, `float`
/// or `double`. The work is done in double, and `T` is the results' type. A failed fit leaves the earlier
/// model.
template <class Filter, class T, class Backend, class Options, class Model>
class filter_facade {
  static_assert(real_scalar<T>, "paraxis: a filter's results are float or double");
  static_assert(
      filter_kernels<kernels_of<Backend>>,
      "paraxis: a filter needs a back end, such as openmp_backend, as its second template argument");

 public:
  using options_type = Options;
  using backend_type = Backend;
  using vector = Eigen::VectorX<T>;
  using matrix = Eigen::MatrixX<T>;

  filter_facade() = default;

  explicit filter_facade(Options options, Backend backend = {})
      : options_(std::move(options)), backend_(std::move(backend)) {
    validate(options_);
  }

  /// Each image will score its target: 1 by default, and 0 for a known impostor.
  template <matrix_input X>
  Filter& fit(const X& images, const std::vector<double>& targets = {}) & {
    model_ = on_every_rank(backend_, [&](const auto& where) {
      validate(options_);
      const image_input<X, Backend> own(images);
      if (where.ranks.is_alone()) return trained(where, own.ref(), targets);
      // T pairs every image with every other, so each rank needs them all.
      where.ranks.require_same([&] { return deciding_values(options_); });
      require_target_each(targets, images.rows());
      const index_t pixels = agreed_cols(where.ranks, images.rows() > 0, images.cols());
      const auto all = where.ranks.joined(on_host(where.k, own.ref()));
      return trained(where, packed_ref(all.data(), where.ranks.sum(own.ref().rows), pixels),
                     where.ranks.joined(targets.empty() ? std::vector<double>(images.rows(), 1) : targets));
    });
    return static_cast<Filter&>(*this);
  }
  template <matrix_input X>
  Filter fit(const X& images, const std::vector<double>& targets = {}) && {
    return std::move(fit(images, targets));
  }

  template <matrix_input X, eigen_dense Targets>
  Filter& fit(const X& images, const Targets& targets) & {
    ranks_of(backend_).together([&] {
      require(std::min(targets.rows(), targets.cols()) == 1 || (targets.size() == 0 && images.rows() == 0),
              "targets must be a vector, not ", targets.rows(), " x ", targets.cols());
    });
    const Eigen::MatrixXd values = targets.template cast<double>();
    return fit(images, std::vector<double>(values.data(), values.data() + values.size()));
  }
  template <matrix_input X, eigen_dense Targets>
  Filter fit(const X& images, const Targets& targets) && {
    return std::move(fit(images, targets));
  }

  template <matrix_input X>
  [[nodiscard]] vector score(const X& probes) const {
    auto scores = result_matrix<vector>(backend_, probes.rows(), 1);
    score(probes, scores);
    return scores;
  }

  /// Fills a host or device view, or an Eigen vector of the right size.
  template <matrix_input X, matrix_output Out>
  void score(const X& probes, Out&& scores) const {
    on_every_rank(backend_, [&](const auto& where) {
      rank_rows(where.ranks, probes.rows()).placing_faults([&] {
        if (probes.rows() == 0 && !where.ranks.is_alone()) return;
        require_pixels(probes.rows(), probes.cols());
        const matrix_ref<T> out = as_column(output<T, Backend>(scores), probes.rows());
        require_shape(out, probes.rows(), 1, "the scores");
        deliver(where.k,
                score_probes(where.k, model(), image_input<X, Backend>(probes).ref(), options_).cref(), out);
      });
    });
  }

  /// A copy that shares this one's model, and scores with another number of shifts.
  [[nodiscard]] Filter with_shifts(index_t shifts) const {
    Filter copy = static_cast<const Filter&>(*this);
    copy.options_.shifts = shifts;
    validate(copy.options_);
    return copy;
  }

  /// Slides the filter over a scene: a matrix with a row for each line of the picture. It takes no shifts.
  template <matrix_input X>
  [[nodiscard]] search_result<T> search(const X& scene, const search_options& wanted = {}) const {
    const Model& fitted = model();
    if (!options_.shape) throw invalid_input("a search needs the images' shape among the filter's options");
    const image_shape shape = *options_.shape;
    const index_t separation = wanted.separation.value_or(ceil_div(std::min(shape.height, shape.width), 2));
    require(wanted.peaks >= 0, "the number of peaks must be 0 or more, not ", wanted.peaks);
    require(separation >= 1, "the peaks' separation must be at least 1, not ", separation);
    const auto k = kernels();
    const image_set pixels = read_images<Backend>(k, scene);
    search_result<T> result{
        delivered<T>(k, score_map(k, fitted, shape, pixels, {options_.progress, "search"}).cref()), {}};
    result.peaks = find_peaks(result.scores, wanted.peaks, separation);
    return result;
  }

  [[nodiscard]] const std::vector<warning>& warnings() const& { return model().warnings(); }
  [[nodiscard]] std::vector<warning> warnings() const&& { return warnings(); }
  [[nodiscard]] bool is_fitted() const noexcept { return model_ != nullptr; }
  [[nodiscard]] const Options& options() const& noexcept { return options_; }
  [[nodiscard]] const Backend& backend() const& noexcept { return backend_; }
  [[nodiscard]] Options options() const&& { return options(); }
  [[nodiscard]] Backend backend() const&& { return backend(); }

 protected:
  [[nodiscard]] auto kernels() const { return local_kernels(backend_); }

  [[nodiscard]] const Model& model() const {
    if (!is_fitted()) throw not_fitted(concat("this ", Model::name, " has no model yet: call fit first"));
    return *model_;
  }

  void require_pixels(index_t rows, index_t cols) const {
    const index_t pixels = model().pixels();
    require(cols == pixels, "the probes have ", cols, " pixels, but the training images had ", pixels,
            rows * cols == pixels ? "; pass one image as a row" : "");
  }

 private:
  friend struct facade_access;

  template <class K, class P>
  [[nodiscard]] std::shared_ptr<const Model> trained(const site<K>& where, const matrix_ref<const P>& images,
                                                     const std::vector<double>& targets) const {
    if (options_.shape) {
      require(images.cols == options_.shape->pixels(), "the images have ", images.cols, " pixels, but ",
              options_.shape->height, " x ", options_.shape->width, " is ", options_.shape->pixels(),
              "; pass each image as a row");
    }
    const Eigen::VectorXd wanted = checked_targets(targets, images.rows);
    return std::make_shared<const Model>(where.k, image_set(where.k, images), wanted, options_, where.ranks);
  }

  Options options_;
  Backend backend_{};
  std::shared_ptr<const Model> model_;
};

}  // namespace paraxis::detail
