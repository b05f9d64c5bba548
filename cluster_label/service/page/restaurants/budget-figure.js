// The picture of what "relative" means: the chart, its legend, and the same in a sentence.

import { fill, h, onWidth } from "../common/dom.js";
import { t } from "../common/language.js";
import { number, sum } from "../common/numbers.js";
import { budgetChart } from "./budget-chart.js";

const MOST_KNOWN_AREAS = 3;
const MOST_RESULTS = 10;
const SYMBOLS = { like: "♥", unlike: "×" };

export function budgetFigure() {
  const legend = h("ul", { class: "legend" });
  const chart = h("div", { class: "chart" });
  const caption = h("figcaption", {});
  const heading = h("div", { class: "row spread" }, h("h3", {}, t.budgetTitle), legend);
  const element = h("figure", { class: "panel budget-figure" }, heading, chart, caption);
  let rows = [];

  function drawChart() {
    if (rows.length && chart.clientWidth) fill(chart, budgetChart(rows, chart.clientWidth));
  }

  /** `groups` holds the places to show: like, unlike, ours and plain. */
  function draw(areas, from, to, groups) {
    const dots = (kind, name) =>
      groups[kind]
        .filter((place) => place.area === name)
        .slice(0, SYMBOLS[kind] ? Infinity : MOST_RESULTS)
        .map((place, at) => ({ kind, place, text: SYMBOLS[kind] ?? at + 1 }));
    const examples = [...groups.like, ...groups.unlike];
    const known = [...new Set([...examples.map((place) => place.area), from])].slice(0, MOST_KNOWN_AREAS);
    rows = [
      ...known.map((name) => ({
        name,
        role: t.knownArea,
        lanes: [[...dots("like", name), ...dots("unlike", name)]],
      })),
      { name: to, role: t.targetArea, lanes: [dots("ours", to), dots("plain", to)] },
    ]
      .map((row) => ({ ...row, area: areas.find((area) => area.name === row.name) }))
      .filter(({ area }) => area?.typical_budget);

    const drawn = Map.groupBy(
      rows.flatMap((row) => row.lanes.flat()).filter((dot) => dot.place.budget),
      (dot) => dot.kind,
    );
    element.hidden = !rows.length;
    fill(
      legend,
      [...drawn].map(([kind, [{ text }]]) => h("li", {}, legendKey(kind, text), t.legend[kind])),
    );
    fill(
      caption,
      ["like", "ours", "plain"].map((kind) => drawn.has(kind) && sentence(kind, drawn.get(kind))),
    );
    if (!caption.textContent) fill(caption, t.budgetMeans);
    drawChart();
  }

  onWidth(chart, drawChart);
  return { element, draw };
}

function legendKey(kind, text) {
  return h("span", { class: `key ${kind}`, "data-symbol": text, "aria-hidden": true });
}

function sentence(kind, dots) {
  const places = dots.map((dot) => dot.place);
  const budgets = places.map((place) => place.budget);
  const range = [...new Set([Math.min(...budgets), Math.max(...budgets)])].map(number).join(t.to);
  const share = sum(places.map((place) => place.percentile)) / places.length;
  const areas = [...new Set(places.map((place) => place.area))].join(t.comma);
  return h("span", {}, t.budgetSentence(t.subjects[kind], range, share, areas));
}
