#pragma once

#include <string_view>

namespace paraxis::detail::drawing {

/// Redraws the plane and the circle in the browser. Names enter the page only as text nodes and attributes.
inline constexpr std::string_view explorer_script = R"js(
(root => {
  'use strict';
  const SIDE = 490, LEFT = 62, TOP = 10, INK = '#222', FITTED = 0, SUPPLEMENTARY = 1, CATEGORY = 2;
  const find = selector => root.querySelector(selector);
  const form = name => find(`form[name=${name}]`);
  const data = JSON.parse(find('script[type="application/json"]').textContent);
  const [rows, variables] = [data.rows, data.variables].map(list =>
    list.map(([name, kind, group, hidden, distance, at]) => ({name, kind, group, hidden, distance, at})));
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
  const widthOf = (text, style = '') => {
    pen.font = `${style} 11px ${getComputedStyle(root).fontFamily}`;
    return pen.measureText(text).width;
  };
  const shortened = name => [...name].length > 28 ? [...name].slice(0, 27).join('') + '…' : name;
  const shown = value => String(Number(value.toPrecision(4))).replaceAll('-', '−');
  const colourOf = group => group < 0 ? '#777' : data.colours[group % data.colours.length];
  const symbolOf = group => data.symbols[Math.max(group, 0) % data.symbols.length];
  const cosines = point => pair.map(axis => point.distance ? point.at[axis] / point.distance : 0);
  const quality = point => Math.hypot(...cosines(point)) ** 2;
  const highest = (points, count, score) => [...points].sort((a, b) => score(b) - score(a)).slice(0, count);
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
    return {svg, width: LEFT + left + SIDE + right + 14, area, at, origin, labels: [], marks: [], legend: [0, SIDE + 58]};
  }

  function addKey(chart, text, swatch) {
    const width = (swatch ? 14 : 0) + widthOf(text) + 14;
    if (chart.legend[0] + width > SIDE) chart.legend = [0, chart.legend[1] + 17];
    const [x, y] = chart.legend;
    if (swatch) add(chart.area, 'path', {...swatch, d: `M${x + 5} ${y - 4}${swatch.d}`});
    add(chart.area, 'text', {x: x + (swatch ? 14 : 0), y}, text);
    chart.legend[0] += width;
  }

  function finish(chart, count, all, noun) {
    drawLabels(chart);
    if (count < all) addKey(chart, `${count} of ${all} ${noun} are shown.`);
    const [width, height] = [chart.width, TOP + chart.legend[1] + 8];
    for (const [key, value] of Object.entries({width, height, viewBox: `0 0 ${width} ${height}`}))
      chart.svg.setAttribute(key, value);
  }

  // Boxes are [x, y, half width, half height]. A leader line counts as a string of small ones.
  const meets = (a, b) => Math.abs(a[0] - b[0]) < a[2] + b[2] && Math.abs(a[1] - b[1]) < a[3] + b[3];

  function addLabel(chart, [x, y], name, style, angle = -Math.PI / 2) {
    const text = shortened(name), isBold = 'font-weight' in style;
    const half = widthOf(text, style['font-weight']) / 2 + 1, lean = part => Math.max(-1, Math.min(1, 1.5 * part));
    const nearby = chart.marks.filter(mark => meets(mark, [x, y, 2 * half + 80, 90]) && (mark[0] !== x || mark[1] !== y));
    const choices = [{cost: isBold ? 2000 : 200}];
    for (const gap of [0, 8, 15, 24, 36, 52]) {
      for (let turn = -11; turn <= 12; ++turn) {
        const [dx, dy] = [Math.cos(angle + turn * Math.PI / 12), Math.sin(angle + turn * Math.PI / 12)];
        const radius = gap + (isBold ? 8 : 4), leader = [];
        const room = [x + radius * dx + lean(dx) * half, y + radius * dy + lean(dy) * 6.5, half, 6.5];
        if ([0, 1].some(i => room[i] < room[i + 2] || room[i] + room[i + 2] > SIDE)) continue;
        for (let r = radius; gap && r >= radius - gap; r -= 4) leader.push([x + r * dx, y + r * dy, 1, 1]);
        let cost = gap + Math.abs(turn) / 4;
        for (const mark of nearby) {
          const isClose = gap ? leader.some(part => meets(part, mark)) : meets(mark, [room[0], room[1], half + 2, 9]);
          cost += meets(mark, room) ? 120 : isClose ? 14 : 0;
        }
        if (isBold) cost = Math.min(cost, gap + 60);
        if (cost < choices[0].cost) choices.push({cost, room, leader});
      }
    }
    choices.sort((a, b) => a.cost - b.cost);
    chart.labels.push({text, style, choices, chosen: choices[0]});
  }

  // As in the printed plots: annealing with fixed draws, then a round in which no clash is allowed.
  function drawLabels({labels, area}) {
    const clashes = (a, b) => a.room && b.room && meets(a.room, [b.room[0], b.room[1], b.room[2] + 110, 125]) &&
      (meets(a.room, b.room) || a.leader.some(part => meets(part, b.room)) || b.leader.some(part => meets(part, a.room)));
    const costOf = (label, tried, clash) => labels.reduce(
      (cost, other) => other !== label && clashes(tried, other.chosen) ? cost + clash : cost, tried.cost);
    let seed = 1;
    const random = () => (seed = seed * 48271 % 2147483647) / 2147483647;
    const moves = Math.min(1000 * labels.length, 2e6 / labels.length);
    for (let move = 0; move < moves; ++move) {
      const label = labels[move % labels.length], clash = 30 + 270 * move / moves;
      const tried = label.choices[Math.floor(random() ** 2 * label.choices.length)];
      const tolerance = -25 * 0.04 ** (move / moves) * Math.log(random());
      if (costOf(label, tried, clash) < costOf(label, label.chosen, clash) + tolerance) label.chosen = tried;
    }
    for (const label of [...labels].reverse()) {
      const costs = label.choices.map(tried => costOf(label, tried, 1e9));
      label.chosen = label.choices[costs.indexOf(Math.min(...costs))];
    }
    const group = add(area, 'g', {'pointer-events': 'none', 'text-anchor': 'middle'});
    for (const {text, style, chosen: {room, leader}} of labels.filter(label => label.chosen.room)) {
      if (leader.length)
        add(group, 'path', {d: `M${leader[0].slice(0, 2)}L${leader.at(-1).slice(0, 2)}`, stroke: '#777', 'stroke-width': 0.6});
      add(group, 'text', {x: room[0], y: room[1] + 4, ...style}, text);
    }
  }

  function addTarget(chart, point, attributes) {
    add(chart.area, 'path', {...attributes, 'data-name': point.name}).point = point;
  }

  const rowLooks = [
    group => ({d: symbolOf(group), fill: colourOf(group), stroke: 'transparent', 'stroke-width': 4}),
    () => ({d: symbolOf(0), fill: '#fff', stroke: INK}),
    () => ({d: 'm-4.5-4.5h9v9h-9z', fill: '#fff', stroke: INK, 'stroke-width': 1.5})];
  const labelLooks = [{}, {'font-style': 'italic'}, 
    {'font-weight': 'bold', stroke: '#fff', 'stroke-width': 3, 'paint-order': 'stroke'}];

  function drawPlane(points) {
    const place = point => pair.map(axis => point.at[axis]);
    const ends = pair.map(axis => [Math.min, Math.max].map(end => end(0, ...points.map(point => point.at[axis]))));
    const half = 1.14 * Math.max(...ends.map(([low, high]) => high / 2 - low / 2)) || 1;
    const chart = frame('Principal plane', ends.map(([low, high]) => low / 2 + high / 2), half);
    for (const point of points) {
      const [x, y] = chart.at(place(point)), look = rowLooks[point.kind](point.group);
      const opacity = points.length > 300 && point.kind === FITTED ? 0.6 : 1;
      addTarget(chart, point, {...look, d: `M${x} ${y}${look.d}`, 'fill-opacity': opacity});
      chart.marks.push([x, y, 3, 3]);
    }
    const layers = [FITTED, SUPPLEMENTARY, CATEGORY].map(kind => points.filter(point => point.kind === kind));
    const byGroup = data.levels.length > 0 && data.levels.length <= 4 && layers[FITTED].length <= 60;
    const inkOf = point => byGroup && point.kind === FITTED ? colourOf(point.group) : INK;
    for (const kind of [CATEGORY, SUPPLEMENTARY, FITTED]) {
      for (const point of highest(layers[kind], layers[kind].length <= 60 ? 60 : 10, p => Math.hypot(...place(p))))
        addLabel(chart, chart.at(place(point)), point.name, {...labelLooks[kind], fill: inkOf(point)});
    }
    if (data.levels.length <= 20)
      data.levels.forEach((level, group) => addKey(chart, shortened(level), rowLooks[FITTED](group)));
    if (layers[SUPPLEMENTARY].length) addKey(chart, 'Supplementary row', rowLooks[SUPPLEMENTARY]());
    if (layers[CATEGORY].length) addKey(chart, 'Centre', rowLooks[CATEGORY]());
    finish(chart, layers[FITTED].length, rows.filter(row => row.kind === FITTED).length, 'rows');
  }

  function drawCircle(points) {
    // Names whose arrows end in a crowd go in a column beside the circle.
    const named = highest(points, 100, quality), tips = named.map(cosines);
    const isCrowded = ([x, y]) => tips.filter(tip => Math.hypot(tip[0] - x, tip[1] - y) < 0.15).length > 3;
    const columns = [false, true].map(isRight => {
      const side = named.filter(point => cosines(point)[0] > 0 === isRight);
      const goesAside = point => Math.abs(cosines(point)[0]) > 0.65 || isCrowded(cosines(point));
      return side.map(cosines).some(isCrowded) ? side.filter(goesAside) : [];
    });
    const margins = columns.map(column => Math.max(0, ...column.map(point => widthOf(shortened(point.name)) + 8)));
    const chart = frame('Correlation circle', [0, 0], 1.1, margins), [x0, y0] = chart.origin;
    const colour = point => point.kind === FITTED ? INK : data.colours[0];
    const angle = ([x, y]) => Math.atan2(y - y0, x - x0);
    add(chart.area, 'circle', {cx: x0, cy: y0, r: SIDE / 2.2, fill: 'none', stroke: '#aaa'});
    for (const point of points) {
      const [x, y] = chart.at(cosines(point)), way = angle([x, y]);
      const barb = turn => `L${x - 8 * Math.cos(way + turn)} ${y - 8 * Math.sin(way + turn)}`;
      add(chart.area, 'path', {d: `M${x0} ${y0}${barb(0)}`, stroke: colour(point), 'stroke-width': 1.2,
                               'stroke-dasharray': point.kind === FITTED ? 'none' : '4 3'});
      addTarget(chart, point, {d: `M${x} ${y}${barb(0.33)}${barb(-0.33)}z`, fill: colour(point),
                               stroke: 'transparent', 'stroke-width': 8});
      for (let t = 1; t > 0.3 && points.length <= 60; t -= t === 1 ? 0.08 : 0.04)
        chart.marks.push([x0 + t * (x - x0), y0 + t * (y - y0), 1, 1]);
    }
    const style = point => ({...labelLooks[point.kind], fill: colour(point)});
    for (const point of named.filter(point => !columns.flat().includes(point))) {
      const tip = chart.at(cosines(point));
      addLabel(chart, tip, point.name, style(point), angle(tip));
    }
    columns.forEach((column, isRight) => {
      column = column.slice(0, SIDE / 13 - 1).sort((a, b) => cosines(b)[1] - cosines(a)[1]);
      const span = 13 * (column.length - 1), x = isRight ? SIDE + 2 : -2;
      const middle = column.reduce((sum, point) => sum + chart.at(cosines(point))[1], 0) / column.length;
      column.forEach((point, i) => {
        const y = Math.min(Math.max(middle - span / 2, 13), SIDE - 13 - span) + 13 * i;
        add(chart.area, 'path', {d: `M${chart.at(cosines(point))}L${x} ${y}`, stroke: '#999', 'stroke-width': 0.5,
                                 'pointer-events': 'none'});
        add(chart.area, 'text', {x, y: y + 4, 'text-anchor': isRight ? 'start' : 'end', ...style(point)},
            shortened(point.name));
      });
    });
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
