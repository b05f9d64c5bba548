// The list of hits.

import { textButton } from "../common/controls.js";
import { fill, h, isWebAddress, langOf, webLink } from "../common/dom.js";
import { t } from "./messages.js";
import { swatch } from "./facets.js";
import { highlighted, snippet } from "./highlight.js";

const PAGE = 20;
const LONGEST_TITLE = 200;

export function hitList(hits, queryFinder) {
  const list = h("ol", { class: "hits" });
  const more = h("button", { class: "button more", onclick: () => addPage().focus() });

  /** Returns the first hit that it added. */
  function addPage() {
    const start = list.children.length;
    const items = hits.slice(start, start + PAGE).map((hit) => hitItem(hit, queryFinder));
    list.append(...items);
    const left = hits.length - list.children.length;
    more.textContent = t.showMore(Math.min(PAGE, left));
    more.hidden = !left;
    return items[0];
  }

  addPage();
  return [list, more];
}

function hitItem({ id, title, body, url, fields, facet }, queryFinder) {
  const finders = { label: facet?.finder, query: queryFinder };
  const heading = title.length > LONGEST_TITLE ? snippet(title, finders) : title;
  const short = snippet(body, finders);
  const text = h("p", { class: "snippet", lang: langOf(body) }, highlighted(short, finders));

  function toggleFullText({ currentTarget: button }) {
    const isFull = text.classList.toggle("full");
    fill(text, highlighted(isFull ? body : short, finders));
    button.textContent = isFull ? t.lessText : t.fullText;
    button.setAttribute("aria-expanded", isFull);
    if (!isFull) text.scrollIntoView({ block: "nearest" });
  }

  return h(
    "li",
    { class: "hit", tabindex: -1 },
    title && h("h3", { lang: langOf(title) }, webLink(url, highlighted(heading, finders))),
    body && text,
    h(
      "p",
      { class: "hit-facts" },
      facet && !facet.isUngrouped && h("span", { lang: langOf(facet.label) }, swatch(facet), facet.label),
      !title && h("span", {}, webLink(url, id)),
      isWebAddress(url) && h("span", {}, new URL(url).host),
      fields.map(([name, value]) => h("span", { lang: langOf(value) }, `${name}: ${value}`)),
      short !== body && textButton(`text-${id}`, t.fullText, toggleFullText, { "aria-expanded": false }),
    ),
  );
}
