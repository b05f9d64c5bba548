// Faceted search in one index.

import { get, Resource } from "../common/api.js";
import { fill, h, useStyles, whenChanged } from "../common/dom.js";
import { failure, loading, notice, statusLine } from "../common/notices.js";
import { searchBox } from "../common/search-box.js";
import { navigate, param, params, stateLink } from "../common/url.js";
import { countedFields, fieldCounts } from "./counts.js";
import { hitExports } from "./exports.js";
import { chosenFacet, facetList, facetPanel, NO_FACET } from "./facets.js";
import { hitList, pager } from "./hits.js";
import { t } from "./messages.js";
import { breadcrumbs, currentPage, currentSearch, lastPage } from "./request.js";
import { PAGE_SIZE, requestControls, sortControl } from "./request.js";
import { membersOf, toResults } from "./results.js";
import { isBlank, nothingFound, remarks, welcome } from "./states.js";
import { treemap } from "./treemap.js";

await useStyles(import.meta.url, "documents.css", "counts.css", "treemap.css", "hits.css");

const WIDE = matchMedia("(width >= 52rem)");

export function documentsView(index, kind) {
  const schema = new Resource(draw);
  const search = new Resource(draw); // one page of all matches, with the facets and counts
  const grouped = new Resource(draw); // all grouped hits, with the chosen facet's label marked
  let areFacetsExpanded = false;

  const [ifControlsChanged, ifSortChanged] = [whenChanged(), whenChanged()];
  const [ifCountsChanged, ifHitsChanged] = [whenChanged(), whenChanged()];

  const box = searchBox({
    label: t.searchDocuments,
    placeholder: t.searchPlaceholder,
    maxLength: 1000,
    onSearch,
    suggest: kind === "documents" ? suggest : null,
  });
  const status = statusLine();
  const map = treemap();
  const controls = h("div", { class: "row request-controls" });
  const trail = h("div", { class: "row breadcrumbs" });
  const [sorting, exports, message, counts] = [h("div", {}), h("div", {}), h("div", {}), h("div", {})];
  const facets = h("section", { class: "facets", "aria-labelledby": "facets-heading" });
  const refine = h("details", { class: "refine", open: WIDE.matches }, h("summary", {}, t.narrowBy), counts);
  const hits = h("section", { class: "hit-column", "aria-label": t.hits, tabindex: -1 });
  const sidebar = h("div", { class: "sidebar" }, facets, refine);
  const results = h("div", { class: "results", hidden: true }, sidebar, map.element, hits);
  const tools = h("div", { class: "row result-tools" }, sorting, exports);
  const summary = h("div", { class: "row summary" }, trail, status.element, tools);
  const outcome = h("div", { tabindex: -1 }, summary, message, results);

  function onSearch(q) {
    const before = location.search;
    areFacetsExpanded = false;
    navigate({ ...NO_FACET, q, within: [], all: !q && 1 });
    if (location.search === before) search.retry();
  }

  async function suggest(q, signal) {
    return (await get([index, "_suggest"], { q }, signal)).suggestions;
  }

  async function loadSchema(signal) {
    const [{ fields }, texts] = await Promise.all([
      // A reader who may search but not see the mapping still gets the hits.
      get([index, "_fields"], {}, signal).catch((e) =>
        e.status === 403 ? { fields: [] } : Promise.reject(e),
      ),
      kind === "foreign" ? get([index, "_text_fields"], {}, signal) : null,
    ]);
    return { fields, textFields: texts?.fields };
  }

  /** The present search, with more parameters. */
  async function load(more, signal) {
    const request = { ...currentSearch(schema.data.textFields), ...more };
    return toResults(await get([index, "_facets"], request, signal), request);
  }

  function draw() {
    box.show(param("q"));
    schema.want(index, loadSchema);
    if (schema.isLoading) return showMessage(loading());
    if (schema.error) return showMessage(failure(schema, t.chooseAnotherIndex));
    const { fields, textFields } = schema.data;
    if (textFields?.length === 0)
      return showMessage(notice(t.noTextFields, h("p", {}, t.chooseAnotherIndex)));

    const request = currentSearch(textFields);
    const wantsFacet = Boolean(param("facet") || param("ungrouped"));
    const count = isBlank(request) ? [] : countedFields(fields).map((field) => field.name);
    const from = wantsFacet ? 0 : (currentPage() - 1) * PAGE_SIZE;
    const paging = { from, size: PAGE_SIZE, sort: param("sort"), count };
    const marking = { mark: param("facet") };
    search.want([request, paging], (signal) => load(paging, signal));
    grouped.want(wantsFacet ? [request, marking] : null, (signal) => load(marking, signal));
    ifControlsChanged([JSON.stringify(request)], () => fill(controls, requestControls(request, textFields)));
    fill(trail, breadcrumbs(request));
    results.setAttribute("aria-busy", search.isLoading);

    const failed = [search, grouped].find((resource) => resource.error);
    if (failed) showMessage(failure(failed, t.changeSearch, startAgain(failed)));
    else if (isBlank(request)) showMessage(welcome(search.isLoading ? [] : search.data.facets));
    else if (search.isLoading && results.hidden) showMessage(loading());
    else if (search.isLoading) status.say(t.loading);
    else if (!search.data.total) showMessage(nothingFound(search.data), t.noMatches);
    else showResults(search.data, fields, wantsFacet);
  }

  /** A link may name a field or an order that is gone, and no control on the page would undo it. */
  function startAgain({ error }) {
    const changes = { index, q: param("q") };
    const isOfUse = error.status === 400 && ["filter", "sort", "hits", "method", "match"].some(param);
    return isOfUse && stateLink(changes, { class: "button", fresh: true }, t.wordsOnly);
  }

  function showMessage(content, spoken = "") {
    fill(message, content);
    fill(facets);
    ifHitsChanged([null], () => fill(hits));
    results.hidden = tools.hidden = true;
    status.element.classList.add("unseen");
    status.say(spoken);
  }

  function showResults(data, fields, wantsFacet) {
    const chosen = chosenFacet(data.facets);
    const labelled = data.facets.filter((facet) => !facet.isUngrouped).length;
    const last = lastPage(chosen?.size ?? data.total);
    if (currentPage() > last) return navigate({ page: last > 1 ? last : null }, { replace: true });
    function onExpand() {
      areFacetsExpanded = !areFacetsExpanded;
      draw();
    }
    results.hidden = tools.hidden = false;
    status.element.classList.remove("unseen");
    status.say(t.summary(data.total, data.clustered, labelled, data.answer.match === "partial"));
    fill(message, remarks(data, wantsFacet && !chosen));
    ifSortChanged([param("sort")], () => fill(sorting, sortControl(fields)));
    fill(exports, hitExports(index, data, chosen, load));
    fill(facets, facetList(data, chosen, areFacetsExpanded, onExpand));
    refine.hidden = !fields.length;
    ifCountsChanged([data, params("count").join()], () => fill(counts, fieldCounts(fields, data)));
    map.element.hidden = !labelled;
    map.draw({ facets: data.facets, chosen });
    const members = chosen && !grouped.isLoading ? grouped.data : null;
    ifHitsChanged([data, chosen, members, currentPage()], () => showHits(data, chosen, members));
  }

  function showHits(data, chosen, members) {
    const heading = chosen ? facetPanel(chosen, data.total) : h("h2", { class: "unseen" }, t.hits);
    const isNewChoice = [facets, map.element].some((part) => part.contains(document.activeElement));
    const isNewPage = Boolean(document.activeElement.closest(".pager"));
    fill(hits, heading, chosen && !members ? loading() : pageOfHits(data, chosen, members));
    // The first hits may lie above the window after scrolling, or below it on a phone.
    if (isNewChoice) heading.scrollIntoView({ block: "nearest" });
    if (isNewPage) {
      hits.focus({ preventScroll: true });
      hits.scrollIntoView();
    }
  }

  function pageOfHits(data, chosen, members) {
    const page = data.request.from || chosen ? currentPage() : 1;
    if (!chosen) return [hitList(data.hits, wholeBody), pager(page, data.total, NO_FACET)];
    const facet = chosenFacet(members.facets);
    if (!facet) return notice(t.indexChanged, h("button", { class: "button", onclick: reload }, t.tryAgain));
    const all = membersOf(members, facet, param("sort"));
    return [hitList(all.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE), wholeBody), pager(page, all.length)];
  }

  function reload() {
    search.retry();
    grouped.retry();
  }

  async function wholeBody({ rank, found }) {
    const sort = chosenFacet(search.data.facets) ? "" : param("sort");
    const place = { from: rank - 1, size: 1, sort };
    const [hit] = (await load({ ...place, mark: param("facet"), fragment_size: "0" })).hits;
    const isSame = hit.found._id === found._id && hit.found._index === found._index; // or a write moved it
    return isSame ? hit.markedBody : undefined;
  }

  return { element: h("div", {}, h("div", { class: "search-bar" }, box.element, controls), outcome), draw };
}
