#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <Eigen/Core>
#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "paraxis/cmace.hpp"
#include "paraxis/core/facade_access.hpp"
#include "paraxis/data/label_list.hpp"

namespace paraxis {

/// What a `filter_bank` predicts for a probe that no filter accepts.
inline constexpr int rejected = -1;

/// One `cmace` or `mace` filter for each class, trained on that class's images alone. Before the first fit,
/// whatever needs the filters throws `not_fitted`.
template <class Filter = cmace<>>
class filter_bank {
 public:
  using options_type = typename Filter::options_type;
  using backend_type = typename Filter::backend_type;
  using matrix = typename Filter::matrix;

  filter_bank() = default;

  /// Throws `invalid_input` for options that no data could make valid.
  explicit filter_bank(options_type options, backend_type backend = {})
      : untrained_(std::move(options), std::move(backend)) {}

  /// Trains on N x d images. `labels` has each one's class, which is 0 or more. Throws as the filter's `fit`
  /// does, and then leaves the earlier bank as it was.
  template <detail::matrix_input X>
  filter_bank& fit(const X& images, const detail::label_list& labels) & {
    const auto of_image = labels.on_host();
    detail::require(std::ssize(of_image) == images.rows(), "there are ", of_image.size(), " labels for ",
                    images.rows(), " images");
    std::map<int, std::vector<index_t>> members;
    for (index_t row = 0; row < images.rows(); ++row) {
      detail::require(of_image[row] >= 0, "the label of image ", row, " (counting from 0) is negative");
      members[of_image[row]].push_back(row);
    }
    const auto k = detail::executor_for(untrained_.backend());
    const auto all = detail::load_images(k, detail::image_input<X, backend_type>(images).table());

    options_type options = untrained_.options();
    // Scores at different widths could not be compared.
    if constexpr (requires { options.sigma; }) {
      if (!options.sigma) options.sigma = detail::silverman_width_for(k, {all.cref()});
    }
    std::vector<int> classes;
    std::vector<Filter> filters;
    for (const auto& [label, rows] : members) {
      classes.push_back(label);
      train(k, filters.emplace_back(options, untrained_.backend()), all, rows);
    }
    classes_ = std::move(classes);
    filters_ = std::move(filters);
    return *this;
  }
  template <detail::matrix_input X>
  filter_bank fit(const X& images, const detail::label_list& labels) && {
    return std::move(fit(images, labels));
  }

  /// The scores: a row for each probe, and a column for each of `classes()`.
  template <detail::matrix_input X>
  [[nodiscard]] matrix score(const X& probes) const {
    auto scores = detail::eigen_matrix<matrix>(probes.rows(), std::ssize(filters()));
    for (index_t i = 0; i < scores.cols(); ++i) scores.col(i) = filters_[i].score(probes);
    return scores;
  }

  /// The class that scores each probe highest, or `rejected` where that score is below the threshold.
  template <detail::matrix_input X>
  [[nodiscard]] Eigen::VectorXi predict(const X& probes, std::optional<double> threshold = {}) const {
    detail::require(!std::isnan(threshold.value_or(0)), "the threshold is NaN");
    const matrix scores = score(probes);
    Eigen::VectorXi labels(scores.rows());
    for (index_t row = 0; row < scores.rows(); ++row) {
      index_t best = 0;
      const double highest = scores.row(row).maxCoeff(&best);
      labels[row] = threshold && highest < *threshold ? rejected : classes_[best];
    }
    return labels;
  }

  /// The distinct labels, in ascending order.
  [[nodiscard]] const std::vector<int>& classes() const& {
    require_fitted();
    return classes_;
  }

  /// One for each of `classes()`. The rows in their warnings count within their classes.
  [[nodiscard]] const std::vector<Filter>& filters() const& {
    require_fitted();
    return filters_;
  }

  /// Those of all the filters, each with its class in its message. Their rows count within that class.
  [[nodiscard]] std::vector<warning> warnings() const {
    std::vector<warning> all;
    for (std::size_t i = 0; i < filters().size(); ++i) {
      for (const warning& own : filters_[i].warnings())
        all.emplace_back(own).message.insert(0, detail::concat("in class ", classes_[i], ", "));
    }
    return all;
  }

  // A temporary gives copies, which outlive it.
  [[nodiscard]] std::vector<int> classes() const&& { return classes(); }
  [[nodiscard]] std::vector<Filter> filters() const&& { return filters(); }

  /// Whether there is a model.
  [[nodiscard]] bool is_fitted() const noexcept { return !filters_.empty(); }
  /// The options that it was built with.
  [[nodiscard]] const options_type& options() const& noexcept { return untrained_.options(); }
  /// The back end that it was built with.
  [[nodiscard]] const backend_type& backend() const& noexcept { return untrained_.backend(); }
  [[nodiscard]] options_type options() const&& { return options(); }
  [[nodiscard]] backend_type backend() const&& { return backend(); }

 private:
  friend struct detail::saved_layout<filter_bank>;

  template <class K>
  static void train(const K& k, Filter& filter, const detail::buffer<double>& all,
                    const std::vector<index_t>& rows) {
    using space = std::conditional_t<K::on_device, device_space, host_space>;
    const auto own = detail::select_images(k, all.cref(), rows);
    try {
      filter.fit(matrix_view<const double, space>(own.data(), own.rows(), own.cols(), row_major));
    } catch (const conflicting_images& fault) {
      const std::optional<index_t> other = fault.other();
      throw conflicting_images(rows[fault.image()], other ? std::make_optional(rows[*other]) : std::nullopt);
    }
  }

  void require_fitted() const {
    if (!is_fitted()) throw not_fitted("this filter_bank has no filters yet: call fit first");
  }

  Filter untrained_;
  std::vector<int> classes_;
  std::vector<Filter> filters_;
};

}  // namespace paraxis

PARAXIS_END_HEADER
