// Faceted search in one index.

import { get, Resource } from "../common/api.js";
import { fill, h, langOf, whenChanged, useStyles } from "../common/dom.js";
import { exportButtons } from "../common/export.js";
import { t } from "./messages.js";
import { failure, loading, notice, statusLine } from "../common/notices.js";
import { searchBox } from "../common/search-box.js";
import { navigate, param, stateLink } from "../common/url.js";
import { chosenFacet, facetList, facetPanel, NO_FACET } from "./facets.js";
import { hitList } from "./hits.js";
import { breadcrumbs, currentRequest, requestControls } from "./request.js";
import { toResults, toTable } from "./results.js";
import { treemap } from "./treemap.js";

await useStyles(import.meta.url, "documents.css", "treemap.css", "hits.css");

const SUGGESTIONS = 8;

export function documentsView(index, kind) {
  const fields = new Resource(draw);
  const search = new Resource(draw);
  let expandedFor = null; // the results whose facets are all shown

  const [ifControlsChanged, ifHitsChanged] = [whenChanged(), whenChanged()];

  const box = searchBox({
    label: t.searchDocuments,
    placeholder: t.searchPlaceholder,
    maxLength: 1000,
    onSearch,
  });
  const status = statusLine();
  const map = treemap();
  const controls = h("div", { class: "row request-controls" });
  const trail = h("div", { class: "row breadcrumbs" });
  const exports = h("div", {});
  const message = h("div", {});
  const facets = h("section", { class: "facets", "aria-labelledby": "facets-heading" });
  const hits = h("section", { class: "hit-column", "aria-label": t.hits });
  const results = h("div", { class: "results" }, facets, map.element, hits);
  const outcome = h(
    "div",
    { tabindex: -1 },
    h("div", { class: "row summary" }, trail, status.element, exports),
    message,
    results,
  );

  function onSearch(q) {
    const isRepeat = q === param("q") && !param("within");
    navigate({ ...NO_FACET, q, within: [] });
    if (isRepeat) search.retry();
  }

  function draw() {
    box.show(param("q"));
    fields.want(kind === "foreign" ? index : null, (signal) => get([index, "_text_fields"], {}, signal));
    if (fields.isLoading) return showMessage(loading());
    if (fields.error) return showMessage(failure(fields, t.chooseAnotherIndex));
    const textFields = fields.data?.fields;
    if (textFields?.length === 0)
      return showMessage(notice(t.noTextFields, h("p", {}, t.chooseAnotherIndex)));

    const request = currentRequest(textFields);
    search.want(request, async (signal) =>
      toResults(await get([index, "_facets"], request, signal), request),
    );
    ifControlsChanged([JSON.stringify(request)], () => fill(controls, requestControls(request, textFields)));
    fill(trail, breadcrumbs(request));
    results.setAttribute("aria-busy", search.isLoading);

    if (search.error) showMessage(failure(search, t.changeSearch));
    else if (isBlank(request)) showMessage(welcome(search.isLoading ? [] : search.data.facets));
    else if (search.isLoading && results.hidden) showMessage(loading());
    else if (search.isLoading) status.say(t.loading);
    else if (!search.data.hits.length) showMessage(nothingFound(request), t.noMatches);
    else showResults(search.data);
  }

  function showMessage(content, spoken = "") {
    fill(message, content);
    fill(exports);
    fill(facets);
    ifHitsChanged([null], () => fill(hits));
    results.hidden = true;
    status.element.classList.add("unseen");
    status.say(spoken);
  }

  function showResults(data) {
    const chosen = chosenFacet(data.facets);
    const labelled = data.facets.filter((facet) => !facet.isUngrouped).length;
    const { warning } = data.answer.info;
    function onExpand() {
      expandedFor = expandedFor === data ? null : data;
      draw();
    }
    results.hidden = false;
    status.element.classList.remove("unseen");
    status.say(t.summary(data.total, data.hits.length, labelled));
    fill(message, warning && h("p", { class: "warning", lang: "en" }, warning));
    fill(
      exports,
      exportButtons(`${index}-${data.request.q}`, () => toTable(data), data.answer),
    );
    fill(facets, facetList(data, chosen, expandedFor === data, onExpand));
    map.element.hidden = !labelled;
    map.draw({ facets: data.facets, chosen });
    ifHitsChanged([data, chosen], () => showHits(data, chosen));
  }

  function showHits(data, chosen) {
    const shown = data.hits.filter((hit) => !chosen || hit.facet === chosen);
    const heading = chosen ? facetPanel(chosen) : h("h2", { class: "unseen" }, t.hits);
    const isNewChoice = [facets, map.element].some((part) => part.contains(document.activeElement));
    fill(hits, heading, hitList(shown, data.queryFinder));
    // The first hits may lie above the window after scrolling, or below it on a phone.
    if (isNewChoice) heading.scrollIntoView({ block: "nearest" });
  }

  results.hidden = true;
  return { element: h("div", {}, h("div", { class: "search-bar" }, box.element, controls), outcome), draw };
}

function isBlank({ q, within, filter }) {
  return !q.trim() && !within.length && !filter.length;
}

/** The labels of the index's first documents make searches that are sure to find something. */
function welcome(facets) {
  const suggestions = facets
    .filter((facet) => !facet.isUngrouped)
    .slice(0, SUGGESTIONS)
    .map(({ label }) => stateLink({ q: label }, { class: "chip", lang: langOf(label) }, label));
  return notice(
    t.welcome,
    h("p", {}, t.welcomeAdvice),
    suggestions.length > 0 && h("div", { class: "row" }, t.tryThese, suggestions),
    h(
      "dl",
      { class: "syntax" },
      t.syntax.map(([example, meaning]) => [h("dt", {}, example), h("dd", {}, meaning)]),
    ),
  );
}

function nothingFound({ within, filter }) {
  const isNarrowed = within.length + filter.length > 0;
  return notice(
    t.noMatches,
    h("p", {}, t.noMatchesAdvice),
    isNarrowed && stateLink({ within: [], filter: [] }, { class: "button" }, t.searchEverything),
  );
}
