// One page of hits, and the links to the other pages.

import { textButton } from "../common/controls.js";
import { fill, h, isWebAddress, langOf, webLink } from "../common/dom.js";
import { number } from "../common/numbers.js";
import { stateLink } from "../common/url.js";
import { swatch } from "./facets.js";
import { highlighted } from "./highlight.js";
import { t } from "./messages.js";
import { lastPage, PAGE_SIZE } from "./request.js";

const FIELDS_AT_FIRST = 4;
const LONGEST_AT_FIRST = 40;

/** `wholeBody(hit)` loads all of a hit's text with its marks. */
export function hitList(hits, wholeBody) {
  return h(
    "ol",
    { class: "hits" },
    hits.map((hit) => hitItem(hit, wholeBody)),
  );
}

function hitItem(hit, wholeBody) {
  const { id, rank, markedTitle, markedBody, url, facet } = hit;
  const fields = [...hit.fields].map(([name, values]) => [name, values.join(t.comma)]);
  const short = fields
    .filter(([name, value]) => name !== "url" && value.length <= LONGEST_AT_FIRST)
    .slice(0, FIELDS_AT_FIRST);
  const text = h("p", { class: "snippet", lang: langOf(markedBody) }, highlighted(markedBody));
  const details = h("div", { hidden: true });
  const shortFields = short.map(([name, value]) => h("span", { lang: langOf(value) }, `${name}: ${value}`));
  const isCut = markedBody.includes("…");
  const moreLabel = isCut ? t.fullText : t.allFields;
  let whole;

  async function toggle({ currentTarget: button }) {
    const isOpen = text.classList.toggle("full");
    button.textContent = isOpen ? t.lessText : moreLabel;
    button.setAttribute("aria-expanded", isOpen);
    details.hidden = !isOpen;
    for (const field of shortFields) field.hidden = isOpen;
    if (!isOpen) {
      fill(text, highlighted(markedBody));
      return button.scrollIntoView({ block: "nearest" });
    }
    fill(details, fieldList([["_id", id], ...fields]));
    whole ??= isCut ? await wholeBody(hit).catch(() => undefined) : markedBody;
    if (!details.hidden) fill(text, whole ? highlighted(whole) : (hit.body ?? highlighted(markedBody)));
  }

  return h(
    "li",
    { class: "hit" },
    markedTitle && h("h3", { lang: langOf(markedTitle) }, webLink(url, highlighted(markedTitle))),
    markedBody && text,
    details,
    h(
      "p",
      { class: "hit-facts" },
      facet && !facet.isUngrouped && h("span", { lang: langOf(facet.label) }, swatch(facet), facet.label),
      !markedTitle && h("span", {}, webLink(url, id)),
      isWebAddress(url) && h("span", {}, new URL(url).host),
      shortFields,
      (isCut || fields.length > short.length) &&
        textButton(`text-${rank}`, moreLabel, toggle, { "aria-expanded": false }),
    ),
  );
}

function fieldList(fields) {
  return h(
    "dl",
    { class: "hit-fields" },
    fields.map(([name, value]) => [
      h("dt", { lang: langOf(name) }, name),
      h("dd", { lang: langOf(value) }, webLink(value, value)),
    ]),
  );
}

/** The first page, the last, and those next to the present one. */
export function pager(page, count, otherChanges = {}) {
  const last = lastPage(count);
  if (last < 2) return null;
  const link = (target, key, label, attributes) =>
    stateLink(
      { ...otherChanges, page: target > 1 ? target : null },
      { class: "quiet-button", "data-key": key, ...attributes },
      label,
    );
  const shown = [...new Set([1, page - 1, page, page + 1, last])].filter((n) => n >= 1 && n <= last);
  const numbers = shown.map((target, at) => [
    target - shown[at - 1] > 1 && h("span", { class: "muted", "aria-hidden": true }, "…"),
    link(target, `page-${target}`, number(target), {
      "aria-label": t.pageNumber(target),
      "aria-current": target === page ? "page" : null,
    }),
  ]);
  const range = t.hitRange((page - 1) * PAGE_SIZE + 1, Math.min(page * PAGE_SIZE, count), count);
  return h(
    "nav",
    { class: "pager", "aria-label": t.pages },
    h("p", { class: "muted" }, range, page === last && last * PAGE_SIZE < count && ` ${t.noFurther}`),
    h(
      "div",
      { class: "row" },
      page > 1 && link(page - 1, "previous", t.previous, { rel: "prev" }),
      h("span", { class: "row page-numbers" }, numbers),
      page < last && link(page + 1, "next", t.next, { rel: "next" }),
    ),
  );
}
