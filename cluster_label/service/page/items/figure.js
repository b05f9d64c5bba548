// The picture of what "relative" means for one number: the chart, its legend, and the same in sentences.

import { fill, h, onWidth } from "../common/dom.js";
import { sum } from "../common/numbers.js";
import { navigate, param } from "../common/url.js";
import { chartOf } from "./chart.js";
import { fieldLabel, wordsFor } from "./item.js";
import { menu } from "./menu.js";
import { t } from "./messages.js";

const MOST_KNOWN_AREAS = 4;
const MOST_RESULTS = 10;
const SYMBOLS = { like: "♥", unlike: "×" };

export function numberFigure(schema, areas) {
  const byName = new Map(areas.map((area) => [area.name, area]));
  const fields = schema.numbers;
  const choices = fields.map((field) => [field, fieldLabel(schema, field)]);
  const chooser = menu("number", t.numberShown, (number) => navigate({ number }, { replace: true }));
  const title = h("h3", {});
  const legend = h("ul", { class: "legend" });
  const chart = h("div", { class: "chart" });
  const caption = h("figcaption", {});
  const heading = h("div", { class: "row spread" }, title, fields.length > 1 && chooser.element, legend);
  const element = h("figure", { class: "panel number-figure" }, heading, chart, caption);
  let rows = [];

  function drawChart() {
    fill(chart, rows.length > 0 && chart.clientWidth > 0 && chartOf(rows, chart.clientWidth));
  }

  /** `groups` holds the items to show: like, unlike, ours and plain. */
  function draw(from, to, groups) {
    element.hidden = !fields.length;
    if (element.hidden) return;
    const field = fields.includes(param("number")) ? param("number") : fields[0];
    const label = fieldLabel(schema, field);
    const shown = (kind) => (SYMBOLS[kind] ? groups[kind] : groups[kind].slice(0, MOST_RESULTS));
    const dots = (kind, area) =>
      shown(kind)
        .map((item, at) => ({ kind, item, symbol: SYMBOLS[kind], rank: at + 1, ...item.numbers.get(field) }))
        .filter((dot) => dot.item.area === area && dot.text);
    const row = (name, role, lanes) => ({ name, role, lanes, spread: byName.get(name)?.numbers[field] });

    const homes = new Set([...groups.like, ...groups.unlike].map((item) => item.area));
    const known = [...new Set([...homes, from])]
      .map((name) => row(name, t.knownArea, [[...dots("like", name), ...dots("unlike", name)]]))
      .filter(({ spread }) => spread);
    const target = row(to, t.targetArea, [dots("ours", to), dots("plain", to)]);
    rows = [...known.slice(0, MOST_KNOWN_AREAS), target].filter(({ spread }) => spread);
    const undrawn = [...new Set([...homes, to])].filter((name) =>
      homes.has(name) ? !rows.some((drawn) => drawn !== target && drawn.name === name) : !target.spread,
    );

    const kinds = new Set(rows.flatMap(({ lanes }) => lanes.flat()).map((dot) => dot.kind));
    chooser.show(choices, field);
    fill(title, t.figureTitle(label));
    fill(legend, [...kinds].map(legendEntry));
    fill(
      caption,
      ["like", "ours", "plain"].map((kind) => sentence(kind, shown(kind), field, label)),
      undrawn.length > 0 && h("span", { class: "undrawn" }, t.undrawn(undrawn.join(t.comma))),
      rows.length > 0 && h("span", { class: "how-to-read" }, t.figureMeans),
    );
    drawChart();
  }

  /** It covers all of `items`, whether or not their areas are drawn. */
  function sentence(kind, items, field, label) {
    const valued = items.filter((item) => item.numbers.has(field));
    if (!valued.length) return null;
    const numbers = valued.map((item) => item.numbers.get(field)).sort((a, b) => a.value - b.value);
    const ends = new Set([numbers[0].text, numbers.at(-1).text]);
    const shares = numbers.map((number) => number.percentile).filter((share) => share !== null);
    const homes = [...new Set(valued.map((item) => item.area))];
    const standing =
      shares.length > 0 && wordsFor(schema, field).onAverage(sum(shares) / shares.length, homes);
    const unknown = items.length - valued.length;
    const parts = [
      t.spans(t.subjects[kind](items.length), label, ...ends),
      standing,
      unknown && t.unknown(unknown),
    ];
    return h("span", { class: `about ${kind}` }, parts.filter(Boolean).join(t.space));
  }

  onWidth(chart, drawChart);
  return { element, draw };
}

function legendEntry(kind) {
  const key = h("span", { class: `key ${kind}`, "data-symbol": SYMBOLS[kind] ?? 1, "aria-hidden": true });
  return h("li", {}, key, t.legend[kind]);
}
