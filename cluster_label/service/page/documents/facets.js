// The list of facets, and the panel about the chosen one.

import { meter, textButton, toggle } from "../common/controls.js";
import { h, langOf } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { number, percent } from "../common/numbers.js";
import { navigate, param, params, stateLink } from "../common/url.js";
import { t } from "./messages.js";

const SHOWN_AT_FIRST = 10;

/** Part of every change to the matches, after which the facets and pages are other ones. */
export const NO_FACET = { facet: null, ungrouped: null, page: null };

export function chooseFacet(facet) {
  navigate({ ...NO_FACET, ...(facet?.isUngrouped ? { ungrouped: 1 } : { facet: facet?.label }) });
}

export function chosenFacet(facets) {
  return (
    facets.find((facet) => (facet.isUngrouped ? param("ungrouped") : facet.label === param("facet"))) ?? null
  );
}

export function colourOf(facet) {
  return facet.isUngrouped ? { "--hue": 0, "--colourful": 0 } : { "--hue": facet.hue, "--colourful": 1 };
}

export function facetList({ facets, total }, chosen, isExpanded, onExpand) {
  const labelled = facets.filter((facet) => !facet.isUngrouped).length;
  const showsRatios = Boolean(param("ratios"));
  const item = (facet) =>
    h("li", {}, facetButton(facet, chosen), showsRatios && !facet.isUngrouped && ratioLine(facet));
  const isShown = (facet, place) =>
    isExpanded || place < SHOWN_AT_FIRST || facet.isUngrouped || facet === chosen;
  const everything = { key: "all", label: t.allHits, size: total, isEverything: true };
  const moreLabel = isExpanded ? t.fewerFacets : t.moreFacets(labelled - SHOWN_AT_FIRST);
  return [
    h("h2", { class: "eyebrow", id: "facets-heading" }, t.facets),
    h(
      "ul",
      { class: "facet-list" },
      h("li", {}, facetButton(everything, chosen)),
      facets.filter(isShown).map(item),
    ),
    h(
      "div",
      { class: "facet-tools" },
      labelled > SHOWN_AT_FIRST &&
        textButton("more-facets", moreLabel, onExpand, { "aria-expanded": isExpanded }),
      labelled > 0 && toggle("ratios", t.showRatios, showsRatios, (on) => navigate({ ratios: Number(on) })),
    ),
  ];
}

function facetButton(facet, chosen) {
  const isChosen = facet.isEverything ? !chosen : facet === chosen;
  const onclick = () => chooseFacet(isChosen || facet.isEverything ? null : facet);
  return h(
    "button",
    { class: "facet", "aria-pressed": isChosen, "data-key": facet.key, onclick },
    !facet.isEverything && swatch(facet),
    h("span", { class: "facet-label", lang: langOf(facet.label) }, facet.label),
    h("span", { class: "count" }, number(facet.size)),
  );
}

export function swatch(facet) {
  return h("span", { class: "swatch", style: colourOf(facet) });
}

function ratioLine({ concordance, runnersUp }) {
  const others = runnersUp.map((other) =>
    h("span", { lang: langOf(other.label) }, `${other.label} ${percent(other.concordance)}`),
  );
  return h(
    "p",
    { class: "ratio-line" },
    h("span", {}, meter(concordance), `${t.concordance} ${percent(concordance)}`),
    others.length > 0 && h("span", { class: "runners-up" }, t.runnersUp, others),
  );
}

export function facetPanel(facet, matches) {
  const drillInto = (label) => ({ ...NO_FACET, within: [...params("within"), label] });
  const heading = h("h2", { lang: langOf(facet.label) }, swatch(facet), facet.label);
  const count = h("span", { class: "muted" }, t.groupedHits(facet.size));
  if (facet.isUngrouped) {
    const explanation = h("p", { class: "muted" }, t.ungroupedMeans);
    return h("div", { class: "facet-panel" }, h("div", { class: "row" }, heading, count), explanation);
  }
  const runnerUp = ({ label, concordance, total, narrows }) => [
    narrows && total > 0
      ? stateLink(drillInto(label), { title: t.narrowTo(total), lang: langOf(label) }, label)
      : h("span", { lang: langOf(label) }, label),
    h("span", { class: "muted" }, percent(concordance)),
  ];
  const fact = (name, ...value) => h("div", {}, h("dt", {}, name), h("dd", {}, value));
  const drillDown = stateLink(
    drillInto(facet.label),
    { class: "button", "data-key": "drill-down" },
    t.narrowTo(facet.total),
    icon("arrow"),
  );
  return h(
    "div",
    { class: "facet-panel" },
    h("div", { class: "row" }, heading, count, facet.narrows && facet.total > 0 && drillDown),
    h(
      "dl",
      {},
      fact(t.concordance, meter(facet.concordance), percent(facet.concordance)),
      facet.runnersUp.length > 0 && fact(t.runnersUp, facet.runnersUp.map(runnerUp)),
    ),
    h("p", { class: "muted" }, t.countsMean(facet, matches)),
  );
}
