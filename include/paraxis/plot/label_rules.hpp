#pragma once

#include <array>

#include "paraxis/core/index.hpp"

// Every number that decides where a name stands. labels.hpp follows them, and label_script.hpp hands them to
// a report's script. Lengths are in pixels, and costs in pixels of leader line.
namespace paraxis::detail::drawing::rules {

/// How a kind of point is named.
struct naming {
  double clearance;  ///< The radius to keep clear around the point.
  double worth;      ///< The cost of leaving its name out.
  bool may_cover;    ///< Whether that is bold, and may lie over marks on a backing.
};
inline constexpr naming of_row{4, 200, false};
inline constexpr naming of_centre{6.5, 2000, true};
inline constexpr naming of_arrow{3, 300, false};

// Which points are named.
inline constexpr index_t all_named = 60;  ///< Up to this many rows.
inline constexpr index_t outermost_named = 10;
inline constexpr index_t most_names = 500;
inline constexpr index_t longest_named = 100;  ///< Of each set of arrows.

// Where the points and their marks lie.
inline constexpr double plane_side = 500;
inline constexpr double plane_padding = 0.12;
inline constexpr double circle_extent = 1.1;  ///< In radii.
inline constexpr double mark_radius = 3;
inline constexpr double centre_radius = 5.5;
inline constexpr double tip_radius = 2;
inline constexpr double frame_inset = 1;

// The places that a name may take: on rings around its point, with a leader line beyond the first.
inline constexpr std::array gaps{0.5, 8.0, 15.0, 24.0, 36.0, 52.0, 72.0};
inline constexpr int half_turn = 12;  ///< In steps.
inline constexpr double lean = 1.5;   ///< How soon a name moves wholly to one side.
inline constexpr double text_height = 12.32;
inline constexpr double bold_stretch = 1.08;

// What they cost.
inline constexpr double turn_cost = 0.25;  ///< A step. Sums of these are exact, so ties are too.
inline constexpr double covering_cost = 120;
inline constexpr double beside_cost = 14;
inline constexpr double beside_gap = 4;
inline constexpr double arrow_cost = 50;
inline constexpr double backed_cost = 60;  ///< The most that marks cost a name on a backing.
inline constexpr double crossing_cost = 40;
inline constexpr double name_gap = 1;

// The annealing, from its start to its end.
inline constexpr index_t moves_each = 3000;
inline constexpr index_t most_comparisons = 20'000'000;
inline constexpr std::array clash_costs{30.0, 300.0};
inline constexpr std::array temperatures{25.0, 1.0};

// The columns of names beside a circle, in radii but for the pitch.
inline constexpr double crowd_radius = 0.15;
inline constexpr index_t crowd_size = 4;
inline constexpr double aside_beyond = 0.65;
inline constexpr double column_start = 1.11;
inline constexpr double column_margin = 1.13;
inline constexpr double column_pitch = 13;

}  // namespace paraxis::detail::drawing::rules
