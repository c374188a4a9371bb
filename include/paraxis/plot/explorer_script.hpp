#pragma once

#include <string_view>

namespace paraxis::detail::drawing {

/// Redraws the plane and the circle in the browser, after `label_script`. Names enter the page only as text
/// nodes and attributes.
inline constexpr std::string_view explorer_script = R"js(
(root => {
  'use strict';
  const SIDE = rules.plane_side, LEFT = 62, TOP = 10, INK = '#222', FITTED = 0, SUPPLEMENTARY = 1, CATEGORY = 2;
  const find = selector => root.querySelector(selector);
  const form = name => find(`form[name=${name}]`);
  const data = JSON.parse(find('script[type="application/json"]').textContent);
  const [rows, variables] = [data.rows, data.variables].map(list =>
    list.map(([name, width, kind, group, hidden, distance, at]) => ({name, width, kind, group, hidden, distance, at})));
  const pair = data.pair;

  // A state is a list of what has been hidden, so that undoing is going back one state.
  const atStart = [...rows, ...variables].filter(point => point.hidden);
  const states = [atStart.length ? [{text: `${atStart.length} hidden at the start`, points: atStart}] : []];

  function add(parent, tag, attributes, text) {
    const child = parent.appendChild(document.createElementNS('http://www.w3.org/2000/svg', tag));
    for (const [key, value] of Object.entries(attributes)) child.setAttribute(key, value);
    if (text !== undefined) child.textContent = text;
    return child;
  }

  const pen = document.createElement('canvas').getContext('2d');
  pen.font = `11px ${getComputedStyle(root).fontFamily}`;
  const shortened = name => [...name].length > 28 ? [...name].slice(0, 27).join('') + '…' : name;
  const shown = value => String(Number(value.toPrecision(4))).replaceAll('-', '−');
  const colourOf = group => group < 0 ? '#777' : data.colours[group % data.colours.length];
  const symbolOf = group => data.symbols[Math.max(group, 0) % data.symbols.length];
  const cosines = point => pair.map(axis => point.distance ? point.at[axis] / point.distance : 0);
  const quality = point => Math.hypot(...cosines(point)) ** 2;
  const highest = (points, count, score) => {
    const kept = new Set([...points].sort((a, b) => score(b) - score(a)).slice(0, count));
    return points.filter(point => kept.has(point));
  };
  const best = (points, top) => [FITTED, SUPPLEMENTARY, CATEGORY].flatMap(kind => {
    const layer = points.filter(point => point.kind === kind);
    return top < 0 || kind === CATEGORY || layer.length <= top ? layer : highest(layer, top, quality);
  });

  // A square frame around `middle`, with one scale for both axes, and room to its left and right.
  function frame(kind, middle, half, [left, right] = [0, 0]) {
    const svg = add(find('.planes'), 'svg', {role: 'img', 'aria-label': kind, fill: INK, 'font-size': 11});
    const area = add(svg, 'g', {transform: `translate(${LEFT + left} ${TOP})`});
    const at = ([x, y]) => [(1 + (x - middle[0]) / half) * SIDE / 2, (1 - (y - middle[1]) / half) * SIDE / 2];
    const power = 10 ** Math.floor(Math.log10(half / 4));
    const step = [1, 2, 5, 10].find(factor => factor * power >= half / 5) * power;
    let ticks = `M${-left} 0H${SIDE + right}v${SIDE}H${-left}z`;
    for (const side of [0, 1]) {
      for (let i = Math.ceil((middle[side] - half) / step); i * step <= middle[side] + half; ++i) {
        const [x, y] = at([i * step, i * step]);
        ticks += side ? `M${-left} ${y}h-4` : `M${x} ${SIDE}v4`;
        add(area, 'text', side ? {x: -7 - left, y: y + 4, 'text-anchor': 'end'}
                               : {x, y: SIDE + 17, 'text-anchor': 'middle'}, shown(i * step));
      }
      const place = side ? {x: -SIDE / 2, y: 14 - LEFT - left, transform: 'rotate(-90)'} : {x: SIDE / 2, y: SIDE + 38};
      add(area, 'text', {...place, 'text-anchor': 'middle', 'font-size': 13}, data.axes[pair[side]]);
    }
    const origin = at([0, 0]);
    add(area, 'path', {d: ticks, fill: 'none', stroke: INK, 'stroke-width': 0.8});
    add(area, 'path', {d: `M${origin[0]} 0v${SIDE}M0 ${origin[1]}h${SIDE}`, stroke: '#aaa', 'stroke-dasharray': '4 3'});
    const across = left + SIDE + right;
    return {svg, width: LEFT + across + 14, area, at, origin, legend: [0, SIDE + 58],
            frame: [across / 2 - left, SIDE / 2, across / 2 - rules.frame_inset, SIDE / 2 - rules.frame_inset],
            labels: [], marks: [], arrows: [], texts: [], unplaced: 0};
  }

  function addKey(chart, text, swatch) {
    const width = (swatch ? 14 : 0) + pen.measureText(text).width + 14;
    if (chart.legend[0] + width > SIDE) chart.legend = [0, chart.legend[1] + 17];
    const [x, y] = chart.legend;
    if (swatch) add(chart.area, 'path', {...swatch, d: `M${x + 5} ${y - 4}${swatch.d}`});
    add(chart.area, 'text', {x: x + (swatch ? 14 : 0), y}, text);
    chart.legend[0] += width;
  }

  function finish(chart, count, all, noun) {
    drawLabels(chart);
    if (chart.unplaced) addKey(chart, `${chart.unplaced} name${chart.unplaced > 1 ? 's' : ''} had no room.`);
    if (count < all) addKey(chart, `${count} of ${all} ${noun} are shown.`);
    const [width, height] = [chart.width, TOP + chart.legend[1] + 8];
    for (const [key, value] of Object.entries({width, height, viewBox: `0 0 ${width} ${height}`}))
      chart.svg.setAttribute(key, value);
  }

  const addText = (chart, [x, y], anchor, {point, style}) =>
    add(chart.area, 'text', {x, y: y + 3.85, 'text-anchor': anchor, 'pointer-events': 'none', ...style},
        shortened(point.name));
  const addLine = (chart, [from, to], stroke, width) =>
    add(chart.area, 'path', {d: `M${from}L${to}`, stroke, 'stroke-width': width, 'pointer-events': 'none'});
  const labelOf = (point, at, style, naming, angle = -Math.PI / 2) =>
    ({point, at, style, naming, angle, width: point.width});

  function drawLabels(chart) {
    placeLabels(chart.labels, chart).forEach(({room, leader, lean}, i) => {
      if (!room) return ++chart.unplaced;
      const label = chart.labels[i], [x, y, w, h] = room, side = label.naming.mayCover ? 0 : Math.trunc(lean);
      if (leader) addLine(chart, leader, '#777', 0.6);
      if (label.naming.mayCover) {
        add(chart.area, 'rect', {x: x - w, y: y - h, width: 2 * w, height: 2 * h, fill: '#fff',
                                 'fill-opacity': 0.75, 'pointer-events': 'none'});
      }
      addText(chart, [x - side * w, y], ['end', 'middle', 'start'][side + 1], label);
    });
  }

  function addLabelColumn(chart, labels, x, side) {
    const pitch = rules.column_pitch;
    const kept = labels.sort((a, b) => a.at[1] - b.at[1]).slice(0, SIDE / pitch - 1), span = pitch * (kept.length - 1);
    chart.unplaced += labels.length - kept.length;
    const middle = kept.reduce((sum, label) => sum + label.at[1] / kept.length, 0);
    kept.forEach((label, i) => {
      const y = Math.min(Math.max(middle - span / 2, pitch), SIDE - pitch - span) + pitch * i;
      addLine(chart, [label.at, [x - 2 * side, y]], '#999', 0.5);
      addText(chart, [x, y], side > 0 ? 'start' : 'end', label);
      chart.texts.push([x + side * label.width / 2, y, label.width / 2, pitch / 2]);
    });
  }

  function addTarget(chart, point, attributes) {
    add(chart.area, 'path', {...attributes, 'data-name': point.name}).point = point;
  }

  const rowLooks = [
    group => ({d: symbolOf(group), fill: colourOf(group), stroke: 'transparent', 'stroke-width': 4}),
    () => ({d: symbolOf(0), fill: '#fff', stroke: INK}),
    () => ({d: 'm-4.5-4.5h9v9h-9z', fill: '#fff', stroke: INK, 'stroke-width': 1.5})];
  const labelLooks = [{}, {'font-style': 'italic'}, {'font-weight': 'bold'}];

  function drawPlane(points) {
    const place = point => pair.map(axis => point.at[axis]);
    const ends = pair.map(axis => [Math.min, Math.max].map(end => end(0, ...points.map(point => point.at[axis]))));
    const half = (1 + rules.plane_padding) * Math.max(...ends.map(([low, high]) => high / 2 - low / 2)) || 1;
    const chart = frame('Principal plane', ends.map(([low, high]) => low / 2 + high / 2), half);
    for (const point of points) {
      const [x, y] = chart.at(place(point)), look = rowLooks[point.kind](point.group);
      const opacity = points.length > 300 && point.kind === FITTED ? 0.6 : 1;
      addTarget(chart, point, {...look, d: `M${x} ${y}${look.d}`, 'fill-opacity': opacity});
      const radius = point.kind === CATEGORY ? rules.centre_radius : rules.mark_radius;
      chart.marks.push([x, y, radius, radius]);
    }
    const layers = [FITTED, SUPPLEMENTARY, CATEGORY].map(kind => points.filter(point => point.kind === kind));
    const byGroup = data.levels.length > 0 && data.levels.length <= 4 && layers[FITTED].length <= rules.all_named;
    const inkOf = point => byGroup && point.kind === FITTED ? colourOf(point.group) : INK;
    for (const kind of [CATEGORY, SUPPLEMENTARY, FITTED]) {
      const layer = layers[kind], usual = layer.length <= rules.all_named ? layer.length : rules.outermost_named;
      const count = kind === CATEGORY || data.namedRows < 0 ? usual : Math.min(data.namedRows, rules.most_names);
      for (const point of highest(layer, count, p => Math.hypot(...place(p)))) {
        chart.labels.push(labelOf(point, chart.at(place(point)), {...labelLooks[kind], fill: inkOf(point)},
                                  kind === CATEGORY ? rules.of_centre : rules.of_row));
      }
    }
    if (data.levels.length <= 20)
      data.levels.forEach((level, group) => addKey(chart, shortened(level), rowLooks[FITTED](group)));
    if (layers[SUPPLEMENTARY].length) addKey(chart, 'Supplementary row', rowLooks[SUPPLEMENTARY]());
    if (layers[CATEGORY].length) addKey(chart, 'Centre', rowLooks[CATEGORY]());
    finish(chart, layers[FITTED].length, rows.filter(row => row.kind === FITTED).length, 'rows');
  }

  function drawCircle(points) {
    // Names whose arrows end in a crowd go in a column beside the circle.
    const radius = SIDE / 2 / rules.circle_extent;
    const named = best(points, rules.longest_named);
    const tips = (points.length <= data.mostArrows ? points : named).map(cosines);
    const isCrowded = ([x, y]) =>
      tips.filter(tip => Math.hypot(tip[0] - x, tip[1] - y) < rules.crowd_radius).length >= rules.crowd_size;
    const columns = [true, false].map(isLeft => {
      const isHere = tip => tip[0] < 0 === isLeft;
      const goesAside = tip => isHere(tip) && (Math.abs(tip[0]) > rules.aside_beyond || isCrowded(tip));
      return tips.filter(isHere).some(isCrowded) ? named.filter(point => goesAside(cosines(point))) : [];
    });
    const margins = columns.map(column =>
      Math.max(0, ...column.map(point => point.width + (rules.column_margin - rules.circle_extent) * radius)));
    const chart = frame('Correlation circle', [0, 0], rules.circle_extent, margins), [x0, y0] = chart.origin;
    const colour = point => point.kind === FITTED ? INK : data.colours[0];
    const angle = ([x, y]) => Math.atan2(y - y0, x - x0);
    add(chart.area, 'circle', {cx: x0, cy: y0, r: radius, fill: 'none', stroke: '#aaa'});
    for (const point of points) {
      const [x, y] = chart.at(cosines(point)), way = angle([x, y]);
      const barb = turn => `L${x - 8 * Math.cos(way + turn)} ${y - 8 * Math.sin(way + turn)}`;
      add(chart.area, 'path', {d: `M${x0} ${y0}${barb(0)}`, stroke: colour(point), 'stroke-width': 1.2,
                               'stroke-dasharray': point.kind === FITTED ? 'none' : '4 3'});
      addTarget(chart, point, {d: `M${x} ${y}${barb(0.33)}${barb(-0.33)}z`, fill: colour(point),
                               stroke: 'transparent', 'stroke-width': 8});
      chart.marks.push([x, y, rules.tip_radius, rules.tip_radius]);
      chart.arrows.push([chart.origin, [x, y]]);
    }
    const labelsOf = list => list.map(point => {
      const tip = chart.at(cosines(point));
      return labelOf(point, tip, {...labelLooks[point.kind], fill: colour(point)}, rules.of_arrow, angle(tip));
    });
    chart.labels = labelsOf(named.filter(point => !columns.flat().includes(point)));
    [-1, 1].forEach((side, i) =>
      addLabelColumn(chart, labelsOf(columns[i]), x0 + side * rules.column_start * radius, side));
    if (points.some(point => point.kind === SUPPLEMENTARY))
      addKey(chart, 'Supplementary variable', {d: 'm-5 0h11', stroke: data.colours[0], 'stroke-dasharray': '4 3'});
    const fitted = list => list.filter(point => point.kind === FITTED).length;
    finish(chart, fitted(points), fitted(variables), 'variables');
  }

  const status = find('[role=status]'), tooltip = find('[role=tooltip]');
  const choice = form('axes').elements, history = form('history').elements;

  function draw() {
    const state = states.at(-1), hidden = new Set(state.flatMap(step => step.points));
    find('.planes').replaceChildren();
    drawPlane(best(rows.filter(row => !hidden.has(row)), data.topRows));
    drawCircle(best(variables.filter(variable => !hidden.has(variable)),
                    choice.top.value === '' ? -1 : Number(choice.top.value)));
    status.replaceChildren(state.length ? 'Hidden: ' : '', ...state.map(step =>
      Object.assign(document.createElement('button'), {textContent: `${step.text} ×`, title: 'Show again',
        onclick: () => change(state.filter(other => other !== step))})));
    [choice.across.selectedIndex, choice.up.selectedIndex] = pair;
    history.undo.disabled = states.length === 1;
    history.all.disabled = state.length === 0;
    tooltip.hidden = true;
  }

  function change(state) {
    states.push(state);
    draw();
  }

  function hide(text, points, otherwise) {
    if (points.length) return change([...states.at(-1), {text, points}]);
    draw();
    status.prepend(otherwise + ' ');
  }

  for (const [noun, points] of [['row', rows], ['variable', variables]]) {
    const input = form(noun).elements.wanted, list = form(noun).querySelector('datalist');
    list.id = `names-${document.querySelectorAll('datalist[id]').length}`;
    input.setAttribute('list', list.id);
    for (const point of points) list.append(new Option('', point.name));
    form(noun).onsubmit = () => {
      const name = input.value, exact = points.filter(point => point.name === name);
      const found = exact.length ? exact : points.filter(p => p.name.toLowerCase() === name.trim().toLowerCase());
      if (found.length) input.value = '';
      hide(shortened(name), found, `No ${noun} here is named “${name}”.`);
      return false;
    };
  }

  const range = form('range').elements;
  for (const [name] of data.columns) range.column.append(new Option(shortened(name)));
  form('range').onsubmit = () => {
    const [name, values] = data.columns[range.column.selectedIndex];
    const [low, high] = [[range.low, -Infinity], [range.high, Infinity]].map(
      ([input, open]) => input.value === '' ? open : Number(input.value));
    const found = rows.filter((row, i) => typeof values[i] === 'number' && values[i] >= low && values[i] <= high);
    const text = `${shortened(name)} from ${range.low.value || '−∞'} to ${range.high.value || '∞'}`;
    hide(`${text} (${found.length})`, found, `No row has ${text}.`);
    return false;
  };

  [choice.across, choice.up].forEach((select, side) => {
    for (const title of data.axes) select.append(new Option(title));
    select.onchange = () => {
      if (pair[1 - side] === select.selectedIndex) pair[1 - side] = pair[side];
      pair[side] = select.selectedIndex;
      draw();
    };
  });
  choice.top.value = Math.min(data.topVariables, variables.length);
  choice.top.oninput = draw;
  form('axes').onsubmit = () => false;
  history.undo.onclick = () => { states.pop(); draw(); };
  history.all.onclick = () => change([]);

  find('.planes').onclick = ({target: {point}}) => point && hide(shortened(point.name), [point]);
  find('.planes').onmouseleave = () => { tooltip.hidden = true; };
  find('.planes').onmousemove = ({target: {point}, clientX, clientY}) => {
    tooltip.hidden = !point;
    if (!point) return;
    tooltip.textContent =
      `${point.name} (${pair.map(axis => shown(point.at[axis])).join(', ')}); cos² ${quality(point).toFixed(2)}`;
    Object.assign(tooltip.style, {left: `${clientX + 12}px`, top: `${clientY + 12}px`});
  };
  find('.controls').hidden = false;
  draw();
})(document.currentScript.parentElement);
)js";

}  // namespace paraxis::detail::drawing
