#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <algorithm>
#include <cmath>
#include <concepts>
#include <functional>
#include <limits>
#include <ranges>
#include <string_view>
#include <vector>

#include "paraxis/core/error.hpp"
#include "paraxis/core/scalar.hpp"

namespace paraxis {

/// What happens if every score of `threshold` or more is accepted.
struct roc_point {
  double threshold = 0;
  double false_accept_rate = 0;  ///< The share of impostors that are accepted.
  double true_accept_rate = 0;   ///< The share of genuine probes that are.
};

/// How well scores tell genuine probes from impostors, at every threshold.
class roc_curve {
 public:
  /// Each is a range of scores, such as an Eigen vector or a `std::vector`. Throws `invalid_input` if one is
  /// empty, or holds a NaN or an infinity.
  template <class Genuine = std::vector<double>, class Impostors = std::vector<double>>
  roc_curve(const Genuine& genuine, const Impostors& impostors) {
    static_assert(std::integral<std::ranges::range_value_t<Genuine>> ==
                      std::integral<std::ranges::range_value_t<Impostors>>,
                  "paraxis: roc_curve takes the scores of each of two classes, both whole or both real; not "
                  "classes and scores");
    trace(descending(genuine, "genuine"), descending(impostors, "impostor"));
  }

  /// From accepting nothing, at a threshold of infinity, down through each distinct score.
  [[nodiscard]] const std::vector<roc_point>& points() const& noexcept { return points_; }
  [[nodiscard]] std::vector<roc_point> points() const&& { return points(); }

  /// The chance that a genuine probe outscores an impostor, with a tie as a half.
  [[nodiscard]] double area() const noexcept { return area_; }

  /// Where the curve, straight between its points, has as many false accepts as false rejects.
  [[nodiscard]] double equal_error_rate() const {
    const auto excess = [](const roc_point& at) { return at.false_accept_rate - (1 - at.true_accept_rate); };
    const auto after =
        std::ranges::partition_point(points_, [&](const roc_point& at) { return excess(at) < 0; });
    const roc_point& before = *(after - 1);
    return std::lerp(before.false_accept_rate, after->false_accept_rate,
                     excess(before) / (excess(before) - excess(*after)));
  }

  /// The point of lowest threshold that accepts at most this share of the impostors. Throws `invalid_input`
  /// unless it is from 0 to 1.
  [[nodiscard]] roc_point at_false_accept_rate(double rate) const {
    detail::require(detail::is_finite(rate) && rate >= 0 && rate <= 1, "a rate is from 0 to 1, not ", rate);
    return *(std::ranges::upper_bound(points_, rate, {}, &roc_point::false_accept_rate) - 1);
  }

 private:
  template <class Scores>
  static std::vector<double> descending(const Scores& scores, std::string_view kind) {
    std::vector<double> sorted;
    for (const auto score : scores) {
      detail::require(detail::is_finite(score), kind, " score ", sorted.size(),
                      " (counting from 0) is not finite");
      sorted.push_back(score);
    }
    detail::require(!sorted.empty(), "a ROC curve needs at least one ", kind, " score");
    std::ranges::sort(sorted, std::greater());
    return sorted;
  }

  void trace(const std::vector<double>& genuine, const std::vector<double>& impostors) {
    const auto all_genuine = static_cast<double>(genuine.size());
    const auto all_impostors = static_cast<double>(impostors.size());
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const auto at = [](const std::vector<double>& scores, std::size_t i) {
      return i < scores.size() ? scores[i] : -infinity;
    };
    points_.reserve(genuine.size() + impostors.size() + 1);
    points_.push_back({infinity, 0, 0});
    for (std::size_t hits = 0, alarms = 0; hits < genuine.size() || alarms < impostors.size();) {
      const double threshold = std::max(at(genuine, hits), at(impostors, alarms));
      const std::size_t hits_above = hits;
      while (at(genuine, hits) == threshold) ++hits;
      for (; at(impostors, alarms) == threshold; ++alarms)
        area_ += static_cast<double>(hits_above + hits) / 2;
      points_.push_back(
          {threshold, static_cast<double>(alarms) / all_impostors, static_cast<double>(hits) / all_genuine});
    }
    area_ /= all_genuine * all_impostors;
  }

  std::vector<roc_point> points_;
  double area_ = 0;
};

}  // namespace paraxis

PARAXIS_END_HEADER
