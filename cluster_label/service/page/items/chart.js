// One number in several areas, one above the other on one axis, with lines between their matching points.

import { emWidth, svg } from "../common/dom.js";
import { laneOfMarks } from "./marks.js";
import { t } from "./messages.js";

const POINTS = ["low", "typical", "high"];
const WIDE = 560; // from here on, the names of the areas stand beside the bars
const GUTTER = 108;
const MARGIN = 14;
const TITLE_HEIGHT = 24;
const LABELS_HEIGHT = 34;
const BARS_HEIGHT = 46;
const LINK_HEIGHT = 22;
const LABEL_WIDTH = 72;
const DIGIT_WIDTH = 7;
const MOST_STEPS = 8;
const WIDE_RATIO = 8; // from here on, ticks go 1, 2, 5, 10

const number = new Intl.NumberFormat("en", { maximumSignificantDigits: 8 }).format;
const roughly = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 }).format;

/** Each row is {name, role, spread, lanes}. `spread` is the area's summary of the number, and a lane is a
 * list of dots: {kind, item, symbol, rank, value, text}. */
export function chartOf(rows, width) {
  const left = width >= WIDE ? GUTTER : MARGIN;
  const range = [left, width - MARGIN];
  const scale = scaleOf(rows, range);
  const { x } = scale;

  const shapes = [];
  let y = 0;
  rows.forEach(({ name, role, spread, lanes }, place) => {
    const linkStart = y;
    if (place) y += LINK_HEIGHT;
    if (left === MARGIN) y += TITLE_HEIGHT;
    if (place) shapes.push(links(rows[place - 1].spread, spread, x, linkStart, y));
    shapes.push(
      left === MARGIN ? titleAbove(name, role, y - 8) : titleBeside(name, role, y + LABELS_HEIGHT + 22),
    );
    const top = y;
    const base = y + LABELS_HEIGHT + BARS_HEIGHT;
    y = base + 2;
    const marks = lanes
      .filter((dots) => dots.length)
      .map((dots) => {
        const lane = laneOfMarks(dots, x, y + 3);
        y += lane.height + 3;
        return lane;
      });
    shapes.push(
      bars(spread, x, base),
      line("baseline", left, base, range[1], base),
      points(spread, x, top, y, range),
      marks.map(({ placed }) =>
        placed.map((mark) => line(`stem ${mark.kind}`, mark.x, base, mark.x, mark.y)),
      ),
      marks.map((lane) => lane.shapes),
    );
  });
  shapes.push(axis(scale, y + 8, range));
  const height = y + 30;
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": describe(rows) }, shapes);
}

/** It spans every bar, point and mark. An item written since the fit may lie beyond the bars. */
function scaleOf(rows, [left, right]) {
  const values = rows.flatMap(({ spread, lanes }) => [
    ...spread.histogram.flatMap((bin) => (bin.count ? [bin.from, bin.to] : [])),
    ...amounts(spread),
    ...lanes.flat().map((dot) => dot.value),
  ]);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  // The bins are even in ratio only if the whole index is positive.
  const isLog = low > 0 && rows[0].spread.histogram[0].from > 0;
  const scaled = isLog ? Math.log : Number;
  const x = (value) => left + ((right - left) * (scaled(value) - scaled(low))) / (scaled(high) - scaled(low));
  return { x, low, high, isLog };
}

const amounts = (spread) => POINTS.map((point) => spread[point]);
const line = (kind, x1, y1, x2, y2) => svg("line", { class: kind, x1, y1, x2, y2 });

function describe(rows) {
  const figures = (spread) =>
    amounts(spread).map((amount, at) => `${t.points[POINTS[at]]} ${number(amount)}`);
  return rows.map(({ name, spread }) => `${name}: ${figures(spread).join(t.comma)}`).join("; ");
}

function titleBeside(area, role, y) {
  let name = [...area];
  while (emWidth(name.join("")) > 7) name = [...name.slice(0, -2), "…"];
  return [svg("text", { class: "area", y }, name.join("")), svg("text", { y: y + 17 }, role)];
}

function titleAbove(area, role, y) {
  return svg(
    "text",
    { class: "halo", y },
    svg("tspan", { class: "area" }, area),
    svg("tspan", { dx: 8 }, role),
  );
}

function bars({ histogram }, x, base) {
  const tallest = Math.max(...histogram.map((bin) => bin.count));
  return histogram
    .filter((bin) => bin.count)
    .map(({ from, to, count }) => {
      const height = Math.max(2, (BARS_HEIGHT * count) / tallest);
      const box = {
        x: x(from) + 1,
        y: base - height,
        width: Math.max(1, x(to) - x(from) - 2),
        height,
        rx: 2,
      };
      return svg(
        "rect",
        { class: "bar", ...box },
        svg("title", {}, `${roughly(from)}–${roughly(to)}: ${t.itemCount(count)}`),
      );
    });
}

function points(spread, x, top, bottom, [left, right]) {
  const places = amounts(spread).map(x);
  const within = (value, low, high) => Math.min(Math.max(value, low), high);
  // Labels keep their distance from each other and from the edges, even where the points do not.
  const [first, last] = [left + LABEL_WIDTH / 2 - MARGIN, right - LABEL_WIDTH / 2 + MARGIN];
  const middle = within(places[1], first + LABEL_WIDTH, last - LABEL_WIDTH);
  const labels = [
    within(places[0], first, middle - LABEL_WIDTH),
    middle,
    within(places[2], middle + LABEL_WIDTH, last),
  ];
  return amounts(spread).map((amount, at) => [
    svg("path", {
      class: "point",
      d: `M${labels[at]} ${top + 29}L${places[at]} ${top + LABELS_HEIGHT}V${bottom}`,
    }),
    svg("text", { class: "centred", x: labels[at], y: top + 11 }, t.points[POINTS[at]]),
    svg("text", { class: "centred amount", x: labels[at], y: top + 25 }, number(amount)),
  ]);
}

function links(upper, lower, x, top, bottom) {
  const middle = (top + bottom) / 2;
  return amounts(upper).map((amount, at) => {
    const [from, to] = [x(amount), x(amounts(lower)[at])];
    return svg("path", {
      class: "link",
      d: `M${from} ${top}C${from} ${middle} ${to} ${middle} ${to} ${bottom - 2}`,
    });
  });
}

function roundValues({ low, high, isLog }) {
  if (isLog && high / low > WIDE_RATIO) {
    const first = Math.floor(Math.log10(low));
    const powers = Array.from({ length: Math.ceil(Math.log10(high)) - first + 1 }, (_, at) => first + at);
    return powers.flatMap((power) => [1, 2, 5].map((step) => step * 10 ** power));
  }
  const unit = 10 ** Math.floor(Math.log10((high - low) / MOST_STEPS));
  const step = [1, 2, 5, 10].map((times) => times * unit).find((size) => (high - low) / size <= MOST_STEPS);
  return Array.from({ length: MOST_STEPS + 1 }, (_, at) => (Math.ceil(low / step) + at) * step);
}

function axis(scale, y, [left, right]) {
  const { x, isLog } = scale;
  const ticks = [];
  for (const amount of roundValues(scale)) {
    const isOnAxis = x(amount) >= left && x(amount) <= right;
    const room = DIGIT_WIDTH * (number(amount).length + 2);
    if (isOnAxis && (!ticks.length || x(amount) - x(ticks.at(-1)) >= room)) ticks.push(amount);
  }
  return [
    line("baseline", left, y, right, y),
    left === GUTTER && isLog && svg("text", { y: y + 18 }, t.logScale),
    ticks.map((amount) => [
      line("baseline", x(amount), y, x(amount), y + 4),
      svg("text", { class: "centred tick", x: x(amount), y: y + 18 }, number(amount)),
    ]),
  ];
}
