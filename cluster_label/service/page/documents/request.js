// The search that the URL asks for, and the controls that change it.

import { select } from "../common/controls.js";
import { h, langOf } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { navigate, param, params, stateLink } from "../common/url.js";
import { NO_FACET } from "./facets.js";
import { t } from "./messages.js";
import { guessTextFields } from "./text-fields.js";

export const PAGE_SIZE = 20;
const DEEPEST_HIT = 10_000; // the engines' own limit on paging
const HIT_COUNTS = ["100", "300", "1000"];

export const lastPage = (count) => Math.ceil(Math.min(count, DEEPEST_HIT) / PAGE_SIZE);
export const currentPage = () => Math.min(Math.max(parseInt(param("page")) || 1, 1), lastPage(DEEPEST_HIT));

/** What decides the matches and their facets. `textFields` are those of an index that we did not build. */
export function currentSearch(textFields) {
  return {
    q: param("q"),
    within: params("within"),
    filter: params("filter"),
    match: param("match"),
    method: param("method") || "default",
    hits: param("hits") || HIT_COUNTS[0],
    create_ungrouped: true,
    ...(textFields && chosenFields(textFields)),
  };
}

function chosenFields(names) {
  if (param("body_field")) return { title_field: param("title_field"), body_field: param("body_field") };
  const { title, body } = guessTextFields(names);
  return { title_field: param("title_field") || title, body_field: body };
}

export function requestControls(request, textFields) {
  const change = (changes) => navigate({ ...NO_FACET, ...changes });
  const counts = [...new Set([...HIT_COUNTS, request.hits])].map((count) => [count, t.topHits(count)]);
  const fieldSelect = (name, label, ...others) => {
    const choices = [...others, ...textFields.map((field) => [field, field])];
    return select(name, label, choices, request[name], (field) =>
      change({ ...chosenFields(textFields), [name]: field }),
    );
  };
  return [
    textFields && [
      fieldSelect("title_field", t.titleField, ["", t.none]),
      fieldSelect("body_field", t.bodyField),
    ],
    select("method", t.method, Object.entries(t.methods), request.method, (method) => change({ method })),
    select("hits", t.hitsToGroup, counts, request.hits, (hits) => change({ hits })),
  ];
}

/** Dates and numbers come first, since they are what people sort by. */
export function sortControl(fields) {
  const sort = param("sort");
  const orders = ["date", "number", "keyword"].flatMap((type) =>
    fields
      .filter((field) => field.type === type)
      .flatMap(({ name }) =>
        Object.entries(t.orders[type]).map(([direction, text]) => [`${name}:${direction}`, text(name)]),
      ),
  );
  if (sort && !orders.some(([value]) => value === sort)) orders.push([sort, sort]);
  const choices = [["", t.byRelevance], ...orders];
  return orders.length > 0 && select("sort", t.sort, choices, sort, (sort) => navigate({ sort, page: null }));
}

/** The way back from a drill-down, and the filters in force. */
export function breadcrumbs({ q, within, filter }) {
  const steps = [q || t.allDocuments, ...within];
  const crumbs = steps.map((step, depth) => {
    if (depth === within.length) return h("li", { "aria-current": "page", lang: langOf(step) }, step);
    return h(
      "li",
      {},
      stateLink({ ...NO_FACET, within: within.slice(0, depth) }, { lang: langOf(step) }, step),
    );
  });
  const filters = filter.map((text) => {
    const without = { ...NO_FACET, filter: filter.filter((other) => other !== text) };
    const shown = text.replace(/=(.*)/s, (_, value) => `: ${rangeText(value)}`);
    const attributes = { class: "chip", lang: langOf(shown), "aria-label": t.remove(shown) };
    return stateLink(without, attributes, shown, icon("close"));
  });
  return [within.length > 0 && h("nav", { "aria-label": t.breadcrumbs }, h("ol", {}, crumbs)), filters];
}

/** The ends of "1000..1999", "..5" or "1..<2". Null for a single value. */
export function rangeEnds(value) {
  const [, low, isOpen, high] = /^(.*?)\.\.(<?)(.*)$/.exec(value) ?? [];
  return /\p{Nd}/u.test(`${low}${high}`) ? { low, high, leavesOutHigh: Boolean(isOpen) } : null;
}

export function rangeText(value) {
  const ends = rangeEnds(value);
  const isLarge = /\d{5}/.test(value); // four digits may be a year
  const grouped = (end) =>
    isLarge && /^-?[1-9]\d{0,14}$/.test(end) ? Number(end).toLocaleString("en") : end;
  if (ends && ends.low === ends.high) return ends.low;
  return ends ? t.range(grouped(ends.low), grouped(ends.high), ends.leavesOutHigh) : value;
}
