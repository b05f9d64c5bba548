// A ranking as a column of cards.

import { meter } from "../common/controls.js";
import { h, langOf, webLink } from "../common/dom.js";
import { t } from "../common/language.js";

/** `kind` is "ours" or "plain". With `others`, the ranking beside this one, cards say what only this one has. */
export function rankingColumn(kind, places, others) {
  const otherIds = new Set(others?.map((place) => place.id));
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
      places.map((place, at) => card(place, at + 1, others && !otherIds.has(place.id))),
    ),
  );
}

function card({ name, url, categories, description, budgetText, percentile, reasons }, rank, isOnlyHere) {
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
    budgetText &&
      h(
        "p",
        { class: "budget" },
        h(
          "span",
          {},
          h("span", { class: "muted" }, `${t.budget} `),
          h("strong", { lang: langOf(budgetText) }, budgetText),
        ),
        percentile !== null && h("span", { class: "muted" }, meter(percentile), t.dearerThan(percentile)),
      ),
    h(
      "ul",
      { class: "reasons", "aria-label": t.why },
      reasons.map(({ kind, text }) => h("li", { class: kind }, text)),
    ),
  );
}
