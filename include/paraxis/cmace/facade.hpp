#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "paraxis/backend/common/rank_rows.hpp"
#include "paraxis/cmace/eigen_images.hpp"
#include "paraxis/cmace/peaks.hpp"
#include "paraxis/core/facade_access.hpp"

namespace paraxis {

/// What a filter's `search` found.
template <class T>
struct search_result {
  Eigen::MatrixX<T> scores;  ///< Of each window that lies wholly inside the scene, by its top left pixel.
  std::vector<peak> peaks;   ///< The best first.
};

namespace detail {

/// N images of d pixels are the rows of an N x d matrix of `std::uint8_t`, `float` or `double`. The work is
/// done in double, and `T` is the results' type. A failed fit leaves the earlier model. Before the first one,
/// whatever needs a model throws `not_fitted`.
template <class Filter, class T, class Backend, class Options, class Model>
class filter_facade {
  static_assert(real_scalar<T>, "paraxis: a filter's results are float or double");
  static_assert(
      any_backend<Backend>,
      "paraxis: a filter needs a back end, such as openmp_backend, as its second template argument");

 public:
  using options_type = Options;
  using backend_type = Backend;
  using vector = Eigen::VectorX<T>;
  using matrix = Eigen::MatrixX<T>;

  filter_facade() = default;

  /// Throws `invalid_input` for options that no data could make valid.
  explicit filter_facade(Options options, Backend backend = {})
      : options_(std::move(options)), backend_(std::move(backend)) {
    validate(options_);
  }

  /// Trains on N x d images. Each will score its entry of `targets`: 1 by default, and 0 for a known
  /// impostor. Throws `conflicting_images` if a target cannot be met, and `invalid_input` if every target is
  /// 0 or the images are not of the options' `shape`.
  template <matrix_input X>
  Filter& fit(const X& images, const std::vector<double>& targets = {}) & {
    model_ = on_every_rank(backend_, [&](const auto& where) {
      validate(options_);
      return std::make_shared<const Model>(
          train_filter<Model>(where, image_input<X, Backend>(images).table(), targets, options_));
    });
    return static_cast<Filter&>(*this);
  }
  template <matrix_input X>
  Filter fit(const X& images, const std::vector<double>& targets = {}) && {
    return std::move(fit(images, targets));
  }

  template <matrix_input X, eigen_dense Targets>
  Filter& fit(const X& images, const Targets& targets) & {
    together(backend_, [&] {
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

  /// A score for each row of `probes`, which has the training images' d pixels.
  template <matrix_input X>
  [[nodiscard]] vector score(const X& probes) const {
    auto scores = result_matrix<vector>(backend_, probes.rows(), 1);
    score(probes, scores);
    return scores;
  }

  /// Fills a vector with the scores.
  template <matrix_input X, matrix_output Out>
  void score(const X& probes, Out&& scores) const {
    on_every_rank(backend_, [&](const auto& where) {
      rank_rows(where.ranks, probes.rows()).with_global_rows([&] {
        if (probes.rows() == 0 && !where.ranks.is_alone()) return;
        require_pixels(probes.rows(), probes.cols());
        const matrix_ref<T> out = as_column(output<T, Backend>(scores), probes.rows());
        require_shape(out, probes.rows(), 1, "the scores");
        deliver(where.k,
                score_images(where.k, model(), image_input<X, Backend>(probes).table(), options_).cref(), out,
                1);
      });
    });
  }

  /// A copy that shares this one's model, and scores with another number of shifts. Throws `invalid_input` if
  /// the options have no `shape` with room for them.
  [[nodiscard]] Filter with_shifts(index_t shifts) const {
    Filter copy = static_cast<const Filter&>(*this);
    copy.options_.shifts = shifts;
    validate(copy.options_);
    return copy;
  }

  /// Slides the filter over a scene: a matrix with a row for each line of the picture. It takes no shifts.
  /// Throws `invalid_input` if the options have no `shape`, or the scene is smaller than that.
  template <matrix_input X>
  [[nodiscard]] search_result<T> search(const X& scene, const search_options& wanted = {}) const {
    const Model& fitted = model();
    if (!options_.shape) throw invalid_input("a search needs the images' shape among the filter's options");
    const image_shape shape = *options_.shape;
    const index_t separation = wanted.separation.value_or(ceil_div(std::min(shape.height, shape.width), 2));
    require(wanted.peaks >= 0, "the number of peaks must be 0 or more, not ", wanted.peaks);
    require(separation >= 1, "the peaks' separation must be at least 1, not ", separation);
    const auto k = executor();
    const buffer<double> scores =
        score_scene(k, fitted, shape, image_input<X, Backend>(scene).table(), options_.progress);
    search_result<T> result{delivered<T>(k, scores.cref()), {}};
    result.peaks = find_peaks(eigen_ref(result.scores).read_only(), wanted.peaks, separation);
    return result;
  }

  /// What to know about the result. Usually empty.
  [[nodiscard]] const std::vector<warning>& warnings() const& { return model().solution.warnings; }
  [[nodiscard]] std::vector<warning> warnings() const&& { return warnings(); }
  /// Whether there is a model.
  [[nodiscard]] bool is_fitted() const noexcept { return model_ != nullptr; }
  /// The options that it was built with.
  [[nodiscard]] const Options& options() const& noexcept { return options_; }
  /// The back end that it was built with.
  [[nodiscard]] const Backend& backend() const& noexcept { return backend_; }
  [[nodiscard]] Options options() const&& { return options(); }
  [[nodiscard]] Backend backend() const&& { return backend(); }

 protected:
  [[nodiscard]] auto executor() const { return local_executor(backend_); }

  [[nodiscard]] const Model& model() const {
    if (!is_fitted()) throw not_fitted(concat("this ", Model::name, " has no model yet: call fit first"));
    return *model_;
  }

  void require_pixels(index_t rows, index_t cols) const {
    const index_t pixels = model().pixels;
    require(cols == pixels, "the probes have ", cols, " pixels, but the training images had ", pixels,
            rows * cols == pixels ? "; pass one image as a row" : "");
  }

 private:
  friend struct facade_access;

  Options options_;
  Backend backend_{};
  std::shared_ptr<const Model> model_;
};

}  // namespace detail
}  // namespace paraxis
