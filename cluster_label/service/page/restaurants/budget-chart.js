// The areas' budgets, one above the other on one logarithmic axis, with lines between their matching points.

import { emWidth, svg } from "../common/dom.js";
import { t } from "../common/language.js";
import { number } from "../common/numbers.js";

const POINTS = ["cheapest", "typical", "dearest"];
const WIDE = 560; // from here on, the names of the areas stand beside the bars
const GUTTER = 108;
const MARGIN = 14;
const TITLE_HEIGHT = 24;
const LABELS_HEIGHT = 34;
const BARS_HEIGHT = 46;
const LINK_HEIGHT = 22;
const LABEL_WIDTH = 62;
const DOT = 18;
const DEEPEST_STACK = 3;

/** Each row is {area, role, lanes}. A lane is a list of dots: {kind, text, place}. */
export function budgetChart(rows, width) {
  const left = width >= WIDE ? GUTTER : MARGIN;
  const range = [left, width - MARGIN];
  const bins = rows.flatMap(({ area }) => area.histogram.filter((bin) => bin.count));
  const [low, high] = [Math.min(...bins.map((bin) => bin.from)), Math.max(...bins.map((bin) => bin.to))];
  const x = (amount) => left + ((range[1] - left) * Math.log(amount / low)) / Math.log(high / low);

  const shapes = [];
  let y = 0;
  rows.forEach(({ area, role, lanes }, place) => {
    const linkStart = y;
    if (place) y += LINK_HEIGHT;
    if (left === MARGIN) y += TITLE_HEIGHT;
    if (place) shapes.push(links(rows[place - 1].area, area, x, linkStart, y));
    shapes.push(
      left === MARGIN ? titleAbove(area, role, y - 8) : titleBeside(area, role, y + LABELS_HEIGHT + 22),
    );
    const top = y;
    const base = y + LABELS_HEIGHT + BARS_HEIGHT;
    y = base + 2;
    const dots = lanes.map((lane) => {
      const placed = stacked(lane, x, range);
      const start = placed.length ? (y += 3) : y;
      y += DOT * Math.max(0, ...placed.map(({ level }) => level + 1));
      return placed.map((dot) => marker(dot, start + DOT * (dot.level + 0.5)));
    });
    shapes.push(
      bars(area, x, base),
      line("baseline", left, base, range[1], base),
      points(area, x, top, y, range),
      dots,
    );
  });
  shapes.push(axis(low, high, x, y + 8, range));
  const height = y + 30;
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": describe(rows) }, shapes);
}

const amounts = (area) => POINTS.map((point) => area[`${point}_budget`]);
const line = (kind, x1, y1, x2, y2) => svg("line", { class: kind, x1, y1, x2, y2 });

function describe(rows) {
  const figures = (area) => amounts(area).map((amount, at) => `${t.points[POINTS[at]]} ${number(amount)}`);
  return rows.map(({ area }) => `${area.name}: ${figures(area).join(t.comma)}`).join("; ");
}

function titleBeside(area, role, y) {
  let name = [...area.name];
  while (emWidth(name.join("")) > 7) name = [...name.slice(0, -2), "…"];
  return [svg("text", { class: "area", y }, name.join("")), svg("text", { y: y + 17 }, role)];
}

function titleAbove(area, role, y) {
  return svg(
    "text",
    { class: "halo", y },
    svg("tspan", { class: "area" }, area.name),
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
        svg("title", {}, `${number(from)}–${number(to)}: ${t.placeCount(count)}`),
      );
    });
}

function points(area, x, top, bottom, [left, right]) {
  const places = amounts(area).map(x);
  const within = (value, low, high) => Math.min(Math.max(value, low), high);
  // Labels keep their distance from each other and from the edges, even where the points do not.
  const [first, last] = [left + LABEL_WIDTH / 2 - MARGIN, right - LABEL_WIDTH / 2 + MARGIN];
  const middle = within(places[1], first + LABEL_WIDTH, last - LABEL_WIDTH);
  const labels = [
    within(places[0], first, middle - LABEL_WIDTH),
    middle,
    within(places[2], middle + LABEL_WIDTH, last),
  ];
  return amounts(area).map((amount, at) => [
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

/** Dots that would overlap go below each other, and then side by side. */
function stacked(lane, x, [left, right]) {
  const placed = [];
  for (const dot of lane.filter(({ place }) => place.budget)) {
    const wanted = Math.min(Math.max(x(dot.place.budget), left), right);
    const spots = Array.from({ length: 40 * DEEPEST_STACK }, (_, attempt) => {
      const step = Math.floor(attempt / DEEPEST_STACK);
      return {
        level: attempt % DEEPEST_STACK,
        x: wanted + (Math.ceil(step / 2) * (step % 2 ? DOT : -DOT)) / 2,
      };
    });
    const isFree = (spot) =>
      placed.every((other) => other.level !== spot.level || Math.abs(other.x - spot.x) > DOT - 1);
    const spot = spots.find((spot) => spot.x >= left && spot.x <= right && isFree(spot));
    if (spot) placed.push({ ...dot, ...spot });
  }
  return placed;
}

function marker({ kind, text, place, x }, y) {
  return svg(
    "g",
    { class: `dot ${kind}`, transform: `translate(${x} ${y})` },
    svg("title", {}, `${place.name}: ${place.budgetText}`),
    svg("circle", { r: DOT / 2 - 1 }),
    svg("text", { y: 3.5 }, text),
  );
}

function axis(low, high, x, y, [left, right]) {
  const steps = high / low > 8 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 7];
  const ticks = [];
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power++) {
    for (const amount of steps.map((step) => step * 10 ** power)) {
      const hasRoom =
        x(amount) >= left && x(amount) <= right - 6 && (!ticks.length || x(amount) - x(ticks.at(-1)) >= 46);
      if (hasRoom) ticks.push(amount);
    }
  }
  return [
    line("baseline", left, y, right, y),
    left === GUTTER && svg("text", { y: y + 18 }, t.budgetAxis),
    ticks.map((amount) => [
      line("baseline", x(amount), y, x(amount), y + 4),
      svg("text", { class: "centred", x: x(amount), y: y + 18 }, number(amount)),
    ]),
  ];
}
