// What the view says beside the results, or in their place.

import { h, langOf } from "../common/dom.js";
import { foreignText, notice } from "../common/notices.js";
import { param, params, stateLink } from "../common/url.js";
import { NO_FACET } from "./facets.js";
import { t } from "./messages.js";

const EXAMPLES = 8;

export function isBlank({ q, within, filter }) {
  return !q.trim() && !within.length && !filter.length && !param("all");
}

/** The labels of the index's first documents make searches that are sure to find something. */
export function welcome(facets) {
  const examples = facets
    .filter((facet) => !facet.isUngrouped)
    .slice(0, EXAMPLES)
    .map(({ label }) => stateLink({ q: label }, { class: "chip", lang: langOf(label) }, label));
  return notice(
    t.welcome,
    h("p", {}, t.welcomeAdvice),
    examples.length > 0 && h("div", { class: "row" }, t.tryThese, examples),
    stateLink({ all: 1 }, { class: "button" }, t.browseAll),
    h(
      "dl",
      { class: "syntax" },
      t.syntax.map(([example, meaning]) => [h("dt", {}, example), h("dd", {}, meaning)]),
    ),
  );
}

export function nothingFound({ answer, request: { within, filter } }) {
  const reasons = serviceNotices(answer);
  return notice(
    t.noMatches,
    reasons.map((reason) => h("div", {}, reason)),
    !reasons.length && h("p", {}, t.noMatchesAdvice),
    within.length + filter.length > 0 &&
      stateLink({ ...NO_FACET, within: [], filter: [] }, { class: "button" }, t.searchEverything),
  );
}

/** Above the results: partial matches, the service's warnings, and a link to a facet that is no more. */
export function remarks({ answer }, isFacetGone) {
  const label = param("facet");
  const drillDown = { ...NO_FACET, within: [...params("within"), label] };
  const gone = isFacetGone && [
    label ? t.facetGone(label) : t.ungroupedGone,
    " ",
    label && stateLink(drillDown, {}, t.searchLabel(label)),
  ];
  const { warning } = answer.info;
  return [...serviceNotices(answer), warning && foreignText(warning, t.serviceWarns), gone]
    .filter(Boolean)
    .map((content) => h("div", { class: "warning", role: "note" }, content));
}

const withMissingWords = (found) =>
  found.code === "partial" && found.words ? [found, { ...found, code: "missing_words" }] : found;

function serviceNotices({ notices = [] }) {
  return notices
    .flatMap(withMissingWords)
    .filter(({ code }) => code !== "past_the_end") // the view turns to the last page
    .map((found) => t.notices[found.code]?.(found) ?? foreignText(found.message, t.serviceWarns));
}
