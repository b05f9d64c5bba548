// The search that the URL asks for, and the controls that change it.

import { select } from "../common/controls.js";
import { h, langOf } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { t } from "./messages.js";
import { navigate, param, params, stateLink } from "../common/url.js";
import { NO_FACET } from "./facets.js";

const HIT_COUNTS = ["100", "300", "1000"];
const TITLE_NAME = /title|headline|subject|name|タイトル|件名|題/i;
const BODY_NAME = /body|content|text|description|message|本文|内容/i;

/** `textFields` are those of an index that cluster-label did not build, and otherwise null. */
export function currentRequest(textFields) {
  return {
    q: param("q"),
    within: params("within"),
    filter: params("filter"),
    method: param("method") || "default",
    hits: param("hits") || HIT_COUNTS[0],
    create_ungrouped: true,
    ...(textFields && chosenFields(textFields)),
  };
}

function chosenFields(names) {
  if (param("body_field")) return { title_field: param("title_field"), body_field: param("body_field") };
  const body =
    names.find((name) => BODY_NAME.test(name)) ?? names.find((name) => !TITLE_NAME.test(name)) ?? names[0];
  const title = param("title_field") || names.find((name) => name !== body && TITLE_NAME.test(name));
  return { title_field: title ?? "", body_field: body };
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
    return stateLink(without, { class: "chip", "aria-label": t.remove(text) }, text, icon("close"));
  });
  return [within.length > 0 && h("nav", { "aria-label": t.breadcrumbs }, h("ol", {}, crumbs)), filters];
}
