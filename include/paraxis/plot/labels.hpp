#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "paraxis/plot/geometry.hpp"
#include "paraxis/plot/label_rules.hpp"

// Puts names beside points, never over each other. A change here belongs in label_script.hpp too.
namespace paraxis::detail::drawing {

struct label {
  spot anchor;
  std::string text;
  std::string style{};
  double angle = -std::numbers::pi / 2;  ///< Where it would best lie, clockwise from the right.
  rules::naming naming = rules::of_row;
};

/// One way to set a label. With no `room`, it is left out.
struct placement {
  double cost = 0;
  std::optional<box> room{};
  std::optional<segment> leader{};
  double lean = 0;  ///< From -1, wholly left of its point, to 1.

  static placement around(const label& wanted, double gap, int turn) {
    constexpr double half_height = rules::text_height / 2;
    const double half_width =
        text_width(wanted.text, small_size) * (wanted.naming.may_cover ? rules::bold_stretch : 1) / 2;
    const double angle = wanted.angle + turn * std::numbers::pi / rules::half_turn;
    const spot way{std::cos(angle), std::sin(angle)};
    const auto out_by = [&](double radius) {
      return spot{wanted.anchor.x + radius * way.x, wanted.anchor.y + radius * way.y};
    };
    const double clearance = wanted.naming.clearance;
    const spot edge = out_by(clearance + gap);
    const double lean = std::clamp(rules::lean * way.x, -1.0, 1.0);
    const spot centre{edge.x + lean * half_width,
                      edge.y + std::clamp(rules::lean * way.y, -1.0, 1.0) * half_height};
    placement made{gap + std::abs(turn) * rules::turn_cost, box{centre, half_width, half_height},
                   std::nullopt, lean};
    if (gap > rules::gaps.front()) made.leader = {out_by(clearance - 1), out_by(clearance + gap - 0.5)};
    return made;
  }

  [[nodiscard]] double friction_with(const placement& other, double clash) const {
    if (!room || !other.room) return 0;
    if (room->overlaps(*other.room, rules::name_gap) || (leader && other.room->meets(*leader)) ||
        (other.leader && room->meets(*other.leader)))
      return clash;
    return leader && other.leader && leader->crosses(*other.leader) ? rules::crossing_cost : 0;
  }

  /// Against the near side of its room, since the width is only a guess.
  [[nodiscard]] std::string draw(const label& wanted) const {
    if (!room) return {};
    const double side = wanted.naming.may_cover ? 0 : std::trunc(lean);
    const char* anchor = side < 0 ? "end" : "start";
    const spot corner{room->centre.x - room->half_width, room->centre.y - room->half_height};
    return (leader ? line(leader->from, leader->to, stroked(grey, 0.6)) : "") +
           (wanted.naming.may_cover ? rectangle(corner, 2 * room->half_width, 2 * room->half_height,
                                                R"( fill="#fff" fill-opacity=".75")")
                                    : "") +
           text_at({room->centre.x - side * room->half_width, room->centre.y}, wanted.text,
                   side == 0 ? "middle" : anchor, small_size, wanted.style);
  }
};

/// What labels had better keep clear of.
struct obstacles {
  box frame;
  std::vector<box> marks{};
  std::vector<segment> arrows{};
  std::vector<box> texts{};  ///< Which nothing may cover.

  /// The places on a few rings around the point that are better than none, the cheapest first, and then none.
  [[nodiscard]] std::vector<placement> choices_for(const label& wanted) const {
    const rules::naming& naming = wanted.naming;
    const double out = naming.clearance + rules::gaps.back() + rules::beside_gap;
    const box reach{wanted.anchor, out + text_width(wanted.text, small_size) * rules::bold_stretch,
                    out + rules::text_height};
    std::vector<box> nearby;
    std::ranges::copy_if(marks, std::back_inserter(nearby), [&](const box& mark) {
      return mark.overlaps(reach) && (mark.centre.x != wanted.anchor.x || mark.centre.y != wanted.anchor.y);
    });
    std::vector<placement> choices{{naming.worth}};
    for (const double gap : rules::gaps) {
      for (int turn = 1 - rules::half_turn; turn <= rules::half_turn; ++turn) {
        placement next = placement::around(wanted, gap, turn);
        if (!has_room_for(next)) continue;
        next.cost += std::min(clutter(next, nearby), naming.may_cover ? rules::backed_cost : naming.worth);
        if (next.cost < naming.worth) choices.push_back(next);
      }
    }
    std::ranges::stable_sort(choices, {}, &placement::cost);
    return choices;
  }

 private:
  [[nodiscard]] bool has_room_for(const placement& next) const {
    return next.room && frame.holds(*next.room) &&
           std::ranges::none_of(texts, [&](const box& text) { return text.overlaps(*next.room); });
  }

  /// Covering a mark is worst. Without a leader, lying beside another point could mislead.
  [[nodiscard]] double clutter(const placement& next, const std::vector<box>& nearby) const {
    if (!next.room) return 0;
    double cost = 0;
    for (const box& mark : nearby) {
      cost += mark.overlaps(*next.room) ? rules::covering_cost : 0;
      cost += (next.leader ? mark.meets(*next.leader) : mark.overlaps(*next.room, rules::beside_gap))
                  ? rules::beside_cost
                  : 0;
    }
    for (const segment& arrow : arrows) cost += next.room->meets(arrow) ? rules::arrow_cost : 0;
    return cost;
  }
};

/// By simulated annealing, with fixed draws. In the last round a clash costs more than any label is worth.
inline std::vector<placement> place_labels(const std::vector<label>& labels, const obstacles& scene) {
  const index_t count = std::ssize(labels);
  std::vector<std::vector<placement>> choices;
  std::vector<placement> chosen;
  chosen.reserve(labels.size());
  for (const label& wanted : labels)
    chosen.push_back(choices.emplace_back(scene.choices_for(wanted)).front());
  const auto cost_of = [&](index_t which, const placement& tried, double clash) {
    double cost = tried.cost;
    for (index_t other = 0; other < count; ++other)
      cost += other == which ? 0 : tried.friction_with(chosen[other], clash);
    return cost;
  };

  std::minstd_rand engine;  // Its products are exact in a script's doubles.
  const auto draw = [&] { return static_cast<double>(engine()) / std::minstd_rand::modulus; };
  const auto [soft, hard] = rules::clash_costs;
  const auto [hot, cold] = rules::temperatures;
  const index_t moves =
      count > 1 ? std::min(rules::moves_each * count, rules::most_comparisons / (count + 1)) : 0;
  for (index_t move = 0; move < moves; ++move) {
    const double progress = static_cast<double>(move) / static_cast<double>(moves);
    const index_t which = move % count;
    const double pick = draw();
    const placement& tried =
        choices[which][static_cast<index_t>(pick * pick * static_cast<double>(choices[which].size()))];
    const double clash = soft + (hard - soft) * progress;
    const double tolerance = -hot * std::pow(cold / hot, progress) * std::log(draw());
    if (cost_of(which, tried, clash) < cost_of(which, chosen[which], clash) + tolerance)
      chosen[which] = tried;
  }
  for (index_t which = count - 1; which >= 0; --which) {
    chosen[which] = *std::ranges::min_element(
        choices[which], {}, [&](const placement& tried) { return cost_of(which, tried, 1e9); });
  }
  return chosen;
}

}  // namespace paraxis::detail::drawing
