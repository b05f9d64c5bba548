// Topics by segment, as a heat map.

import { h, langOf } from "../common/dom.js";
import { number } from "../common/numbers.js";
import { t } from "./messages.js";

const HALF_HEAT = 0.08; // the share that gets half of the full colour
const MARKS = { 1: ["▲", "up"], 0: ["", null], "-1": ["▼", "down"] };

export function segmentTable(table, result) {
  const row = (label, { counts, shares, marks }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row", lang: langOf(label) }, label),
      shares.map((share, at) => {
        const [sign, name] = MARKS[marks[at]];
        const style = { "--heat": share / (share + HALF_HEAT) };
        const title = `${counts[at]} / ${table.sizes[at]}`;
        return h("td", { class: name, style, title }, sign + (100 * share).toFixed(1));
      }),
    );
  const columns = table.segments.map((name) =>
    Object.hasOwn(t.segmentNames, name) ? t.segmentNames[name] : name,
  );
  const lines = (theme) => theme.clusters.map((id) => table.topics[id - 1]);
  return h(
    "section",
    { class: "panel segment-table", tabindex: 0, "aria-label": t.by(table.column) },
    h("h2", {}, t.by(table.column)),
    h("p", { class: "muted" }, t.byNote),
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          [t.topics, ...columns].map((name) => h("th", { scope: "col", lang: langOf(name) }, name)),
        ),
        h(
          "tr",
          {},
          h("th", { scope: "row" }, t.answers),
          table.sizes.map((size) => h("td", {}, number(size))),
        ),
      ),
      result.themes.map((theme) =>
        h(
          "tbody",
          {},
          lines(theme).map((line) => row(line.label, line)),
        ),
      ),
      h("tbody", {}, row(t.inNoTopic, table.ungrouped)),
    ),
  );
}
