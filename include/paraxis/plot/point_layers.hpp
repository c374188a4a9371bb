#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "paraxis/core/scalar.hpp"
#include "paraxis/plot/markup.hpp"
#include "paraxis/plot/options.hpp"
#include "paraxis/stats/pca_interpretation.hpp"

// Which of a PCA's points a plot shows.
namespace paraxis::detail::drawing {

using axis_pair = std::array<index_t, 2>;

inline constexpr index_t usual_arrows = 30;

/// Beyond these, marks hide each other and swell the file. Arrows and hollow marks take more room.
inline constexpr index_t most_fitted_rows = 5000;
inline constexpr index_t most_other_points = 1000;
inline constexpr index_t most_centres = 50;

/// Keeps the `count` points of the highest score, in their order.
template <class Score>
void keep_highest(std::vector<index_t>& points, index_t count, Score score) {
  if (count >= std::ssize(points)) return;
  std::vector<std::pair<double, index_t>> ranked(points.size());
  std::ranges::transform(points, ranked.begin(),
                         [&](index_t point) { return std::pair(-score(point), point); });
  std::nth_element(ranked.begin(), ranked.begin() + count, ranked.end());
  points.resize(count);
  for (index_t i = 0; i < count; ++i) points[i] = ranked[i].second;
  std::ranges::sort(points);
}

/// The same, but with the highest first.
template <class Score>
void rank_highest(std::vector<index_t>& points, index_t count, Score score) {
  keep_highest(points, count, score);
  std::ranges::stable_sort(points, std::greater(), score);
}

/// The points of one set that are to be drawn.
struct layer {
  const point_set& set;
  std::vector<index_t> shown{};
  index_t most_marks = most_other_points;

  [[nodiscard]] index_t size() const { return std::ssize(shown); }
  [[nodiscard]] bool is_dense() const { return size() > most_marks; }
};

/// Fitted points, supplementary ones and categories, numbered on from each other.
class point_layers {
 public:
  static point_layers of_rows(const pca_interpretation& pca) {
    return {"row", {&pca.rows, &pca.supplementary_rows, &pca.categories}, most_fitted_rows};
  }

  static point_layers of_variables(const pca_interpretation& pca) {
    return {"variable", {&pca.variables, &pca.supplementary_variables}, most_other_points};
  }

  /// The points that are picked or in a range; `top` is not applied.
  [[nodiscard]] std::vector<bool> hidden_by(const plot::hiding& hidden) const {
    index_t count = 0;
    for (const point_set* set : sets_) count += set->size();
    std::vector<bool> is_hidden(count);
    for (const index_t point : find_picks(hidden.points, count, noun_, [&](index_t i) { return name(i); }))
      is_hidden[point] = true;
    for (const auto& [values, range] : hidden.ranges) {
      validate(range);
      require(values.size() == sets_[0]->size() || values.size() == sets_[0]->size() + sets_[1]->size(),
              "a range hides by ", values.size(), " values, but there are ", sets_[0]->size(), ' ', noun_,
              's');
      for (index_t i = 0; i < values.size(); ++i) is_hidden[i] = is_hidden[i] || range.holds(values[i]);
    }
    return is_hidden;
  }

  /// A layer for each set. Points that are not finite, as rows of weight 0 may be, are left out.
  [[nodiscard]] std::vector<layer> shown(const plot::hiding& hidden, axis_pair axes,
                                         std::optional<index_t> usual_top = {}) const {
    require(hidden.top.value_or(0) >= 0, "top cannot be negative");
    const std::vector<bool> is_hidden = hidden_by(hidden);
    const std::optional<index_t> top = hidden.top ? *hidden.top : usual_top;
    std::vector<layer> layers;
    index_t first = 0;
    for (const point_set* set : sets_) {
      layers.push_back({.set = *set, .most_marks = layers.empty() ? most_fitted_ : most_other_points});
      std::vector<index_t>& points = layers.back().shown;
      for (index_t i = 0; i < set->size(); ++i) {
        if (!is_hidden[first + i] && is_finite(set->distances[i])) points.push_back(i);
      }
      const auto quality = [&](index_t i) {
        const double across = set->cosine(i, axes[0]);
        const double up = set->cosine(i, axes[1]);
        return across * across + up * up;
      };
      if (top && layers.size() <= 2) keep_highest(points, *top, quality);
      first += set->size();
    }
    return layers;
  }

  /// A sentence that says so, if any fitted point is left out.
  [[nodiscard]] std::optional<std::string> omission(const layer& fitted, std::optional<index_t> top) const {
    if (fitted.size() == fitted.set.size()) return std::nullopt;
    return markup(top == fitted.size() ? "The " : "", fitted.size(),
                  top == fitted.size() ? " best represented of " : " of ", counted(fitted.set.size(), noun_),
                  fitted.size() == 1 ? " is shown." : " are shown.");
  }

 private:
  point_layers(std::string_view noun, std::vector<const point_set*> sets, index_t most_fitted)
      : noun_(noun), sets_(std::move(sets)), most_fitted_(most_fitted) {}

  [[nodiscard]] std::string name(index_t point) const {
    std::size_t set = 0;
    for (; point >= sets_[set]->size(); ++set) point -= sets_[set]->size();
    return sets_[set]->name(point);
  }

  std::string_view noun_;
  std::vector<const point_set*> sets_;
  index_t most_fitted_;
};

/// The variable that colours the rows, or null.
inline const categorical_variable* first_groups(const pca_interpretation& pca) {
  return pca.categorical_variables.empty() ? nullptr : pca.categorical_variables.data();
}

inline std::string axis_title(const pca_interpretation& pca, index_t axis) {
  return markup("Dim ", axis + 1, " (", percentage(pca.variance_ratio[axis]), ')');
}

inline void require_plane(const pca_interpretation& pca, axis_pair axes) {
  require(pca.axes() >= 2, "a plane needs two axes, and there is only one");
  require(axes[0] != axes[1], "a plane needs two different axes");
  for (const index_t axis : axes) {
    require(axis >= 0 && axis < pca.axes(), "there is no axis ", axis, " (counting from 0) among the ",
            pca.axes(), " that were interpreted");
  }
}

}  // namespace paraxis::detail::drawing
