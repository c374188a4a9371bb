#pragma once

#include <concepts>
#include <random>
#include <string>
#include <string_view>
#include <type_traits>

#include "paraxis/plot/label_rules.hpp"
#include "paraxis/plot/markup.hpp"

// labels.hpp for a browser, step for step. tests/browser checks that the two put each name in the same place.
namespace paraxis::detail::drawing {

/// The script's constant `rules`.
inline std::string script_rules() {
  std::string fields;
  const auto add = [&]<class Value>(std::string_view name, const Value& value) {
    fields += markup(name, ':');
    if constexpr (std::same_as<Value, rules::naming>) {
      fields += markup("{clearance:", to_text(value.clearance), ",worth:", to_text(value.worth),
                       ",mayCover:", value.may_cover ? "true}" : "false}");
    } else if constexpr (std::is_arithmetic_v<Value>) {
      fields += to_text(value);
    } else {
      fields += '[';
      for (const double each : value) fields += to_text(each) + ',';
      fields += ']';
    }
    fields += ',';
  };
  add("of_row", rules::of_row);
  add("of_centre", rules::of_centre);
  add("of_arrow", rules::of_arrow);
  add("all_named", rules::all_named);
  add("outermost_named", rules::outermost_named);
  add("most_names", rules::most_names);
  add("longest_named", rules::longest_named);
  add("plane_side", rules::plane_side);
  add("plane_padding", rules::plane_padding);
  add("circle_extent", rules::circle_extent);
  add("mark_radius", rules::mark_radius);
  add("centre_radius", rules::centre_radius);
  add("tip_radius", rules::tip_radius);
  add("frame_inset", rules::frame_inset);
  add("gaps", rules::gaps);
  add("half_turn", rules::half_turn);
  add("lean", rules::lean);
  add("text_height", rules::text_height);
  add("bold_stretch", rules::bold_stretch);
  add("turn_cost", rules::turn_cost);
  add("covering_cost", rules::covering_cost);
  add("beside_cost", rules::beside_cost);
  add("beside_gap", rules::beside_gap);
  add("arrow_cost", rules::arrow_cost);
  add("backed_cost", rules::backed_cost);
  add("crossing_cost", rules::crossing_cost);
  add("name_gap", rules::name_gap);
  add("moves_each", rules::moves_each);
  add("most_comparisons", rules::most_comparisons);
  add("clash_costs", rules::clash_costs);
  add("temperatures", rules::temperatures);
  add("crowd_radius", rules::crowd_radius);
  add("crowd_size", rules::crowd_size);
  add("aside_beyond", rules::aside_beyond);
  add("column_start", rules::column_start);
  add("column_margin", rules::column_margin);
  add("column_pitch", rules::column_pitch);
  add("multiplier", std::minstd_rand::multiplier);
  add("modulus", std::minstd_rand::modulus);
  return "const rules = {" + fields + "};";
}

/// A label is {at, width, naming, angle}. Spots are [x, y], segments pairs of them, and boxes
/// [x, y, half width, half height].
inline constexpr std::string_view label_script = R"js(
const overlaps = (a, b, gap = 0) =>
  Math.abs(a[0] - b[0]) < a[2] + b[2] + gap && Math.abs(a[1] - b[1]) < a[3] + b[3] + gap;
const sideOf = (line, spot) =>
  (line[1][0] - line[0][0]) * (spot[1] - line[0][1]) - (line[1][1] - line[0][1]) * (spot[0] - line[0][0]);
const parts = (a, b) => sideOf(a, b[0]) * sideOf(a, b[1]) < -1e-9;

function meets(box, line) {
  const x = (line[1][0] - line[0][0]) / 2, y = (line[1][1] - line[0][1]) / 2;
  return Math.abs(box[0] - (line[0][0] + x)) < box[2] + Math.abs(x) &&
    Math.abs(box[1] - (line[0][1] + y)) < box[3] + Math.abs(y) &&
    Math.abs(sideOf(line, box)) < 2 * (Math.abs(x) * box[3] + Math.abs(y) * box[2]);
}

function around({at, width, naming, angle}, gap, turn) {
  const halfWidth = width * (naming.mayCover ? rules.bold_stretch : 1) / 2, halfHeight = rules.text_height / 2;
  const way = [Math.cos, Math.sin].map(part => part(angle + turn * Math.PI / rules.half_turn));
  const outBy = radius => [at[0] + radius * way[0], at[1] + radius * way[1]];
  const edge = outBy(naming.clearance + gap);
  const [lean, rise] = way.map(part => Math.max(-1, Math.min(1, rules.lean * part)));
  const room = [edge[0] + lean * halfWidth, edge[1] + rise * halfHeight, halfWidth, halfHeight];
  // The span holds the room and any leader, and spares most pairs a closer look.
  const ends = [0, 1].map(i => [Math.min(at[i], room[i] - room[i + 2]), Math.max(at[i], room[i] + room[i + 2])]);
  const span = [...ends.map(([low, high]) => (low + high) / 2), ...ends.map(([low, high]) => (high - low) / 2)];
  return {cost: gap + Math.abs(turn) * rules.turn_cost, room, span,
          leader: gap > rules.gaps[0] ? [outBy(naming.clearance - 1), outBy(naming.clearance + gap - 0.5)] : null,
          lean};
}

function friction(a, b, clash) {
  if (!a.room || !b.room || !overlaps(a.span, b.span, rules.name_gap + 1)) return 0;
  if (overlaps(a.room, b.room, rules.name_gap) || (a.leader && meets(b.room, a.leader)) ||
      (b.leader && meets(a.room, b.leader)))
    return clash;
  return a.leader && b.leader && parts(a.leader, b.leader) && parts(b.leader, a.leader) ? rules.crossing_cost : 0;
}

function choicesFor(label, {frame, marks, arrows, texts}) {
  const {at, naming} = label, out = naming.clearance + rules.gaps.at(-1) + rules.beside_gap;
  const reach = [...at, out + label.width * rules.bold_stretch, out + rules.text_height];
  const nearby = marks.filter(mark => overlaps(mark, reach) && (mark[0] !== at[0] || mark[1] !== at[1]));
  const choices = [{cost: naming.worth, room: null, span: null, leader: null, lean: 0}];
  for (const gap of rules.gaps) {
    for (let turn = 1 - rules.half_turn; turn <= rules.half_turn; ++turn) {
      const next = around(label, gap, turn), {room, leader} = next;
      if (!overlaps(frame, [room[0], room[1], -room[2], -room[3]]) || texts.some(text => overlaps(text, room)))
        continue;
      let clutter = 0;
      for (const mark of nearby) {
        if (overlaps(mark, room)) clutter += rules.covering_cost;
        if (leader ? meets(mark, leader) : overlaps(mark, room, rules.beside_gap)) clutter += rules.beside_cost;
      }
      for (const arrow of arrows) clutter += meets(room, arrow) ? rules.arrow_cost : 0;
      next.cost += Math.min(clutter, naming.mayCover ? rules.backed_cost : naming.worth);
      if (next.cost < naming.worth) choices.push(next);
    }
  }
  return choices.sort((a, b) => a.cost - b.cost);
}

function placeLabels(labels, scene) {
  const count = labels.length, choices = labels.map(label => choicesFor(label, scene));
  const chosen = choices.map(list => list[0]);
  // It stops at `enough`, since frictions only add.
  const costOf = (which, tried, clash, enough = Infinity) => {
    let cost = tried.cost;
    for (let other = 0; other < count && cost < enough; ++other)
      if (other !== which) cost += friction(tried, chosen[other], clash);
    return cost;
  };
  let state = 1;
  const draw = () => (state = state * rules.multiplier % rules.modulus) / rules.modulus;
  const [soft, hard] = rules.clash_costs, [hot, cold] = rules.temperatures;
  const moves = count > 1 ? Math.min(rules.moves_each * count, Math.floor(rules.most_comparisons / (count + 1))) : 0;
  for (let move = 0; move < moves; ++move) {
    const progress = move / moves, which = move % count, pick = draw();
    const tried = choices[which][Math.floor(pick * pick * choices[which].length)];
    const clash = soft + (hard - soft) * progress;
    const tolerance = -hot * (cold / hot) ** progress * Math.log(draw());
    const enough = costOf(which, chosen[which], clash) + tolerance;
    if (costOf(which, tried, clash, enough) < enough) chosen[which] = tried;
  }
  for (let which = count - 1; which >= 0; --which) {
    const costs = choices[which].map(tried => costOf(which, tried, 1e9));
    chosen[which] = choices[which][costs.indexOf(Math.min(...costs))];
  }
  return chosen;
}
)js";

}  // namespace paraxis::detail::drawing
