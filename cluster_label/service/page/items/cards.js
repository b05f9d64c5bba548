// A ranking as a column of cards.

import { meter } from "../common/controls.js";
import { h, langOf, webLink } from "../common/dom.js";
import { fieldLabel, wordsFor } from "./item.js";
import { t } from "./messages.js";

/** `kind` is "ours" or "plain". With `others`, the ranking beside this one, cards say what only this one has. */
export function rankingColumn(schema, kind, items, others) {
  const otherIds = new Set(others?.map((item) => item.id));
  return h(
    "div",
    { class: `ranking ${kind}` },
    h(
      "div",
      { class: others ? null : "unseen" },
      h("h3", {}, t.rankings[kind]),
      h("p", { class: "muted" }, t.rankingMeans[kind]),
    ),
    h(
      "ol",
      {},
      items.map((item, at) => card(schema, item, at + 1, others && !otherIds.has(item.id))),
    ),
  );
}

function card(schema, { name, url, categories, description, numbers, reasons }, rank, isOnlyHere) {
  return h(
    "li",
    { class: "card" },
    h("span", { class: "rank", "aria-hidden": true }, rank),
    h(
      "div",
      { class: "card-main" },
      h("h4", { lang: langOf(name) }, webLink(url, name)),
      h(
        "p",
        { class: "tags" },
        categories.map((category) => h("span", { lang: langOf(category) }, category)),
        isOnlyHere && h("span", { class: "only-here" }, t.onlyHere),
      ),
      description && h("p", { class: "description", lang: langOf(description) }, description),
    ),
    numbers.size > 0 &&
      h(
        "div",
        { class: schema.numbers.length > 1 ? "numbers" : "numbers single" },
        [...numbers].map(([field, number]) => standing(schema, field, number)),
      ),
    h(
      "ul",
      { class: "reasons", "aria-label": t.why },
      reasons.map(({ kind, text }) => h("li", { class: kind }, text)),
    ),
  );
}

function standing(schema, field, { text, percentile }) {
  const words = wordsFor(schema, field);
  const label = h("span", { class: "muted" }, `${fieldLabel(schema, field)} `);
  return h(
    "p",
    {},
    h("span", {}, label, h("strong", { lang: langOf(text) }, text)),
    percentile !== null &&
      h(
        "span",
        { class: "muted standing" },
        meter(percentile),
        percentile ? words.above(percentile) : words.lowest,
      ),
  );
}
