// The service's highlights as nodes. They are escaped text with two tags, so no parser of markup is needed.

import { h } from "../common/dom.js";

const MARKED = /<(em|mark)>(.*?)<\/\1>/s;
const KINDS = { em: "query", mark: "label" };
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'" };

const unescaped = (text) => text.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity] ?? entity);

/** "a <em>b</em> c" splits into ["a ", "em", "b", " c"]. */
export function highlighted(fragment) {
  return fragment.split(MARKED).map((part, at, parts) => {
    if (at % 3 === 0) return unescaped(part);
    return at % 3 === 2 && h("mark", { class: KINDS[parts[at - 1]] }, unescaped(part));
  });
}

export function plain(fragment) {
  return unescaped(fragment.replace(/<\/?(?:em|mark)>/g, ""));
}

/** One text of several fragments, with one ellipsis where two meet. */
export function joined(fragments = []) {
  return fragments.join(" ").replaceAll("… …", " … ");
}
