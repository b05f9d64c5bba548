// The page's state, which lives in the URL alone.

import { h } from "./dom.js";

export const param = (name) => new URLSearchParams(location.search).get(name) ?? "";
export const params = (name) =>
  [...new Set(new URLSearchParams(location.search).getAll(name))].filter(Boolean);

/** A list repeats its name, and an empty value is left out. */
export function withValues(search, values) {
  const result = new URLSearchParams(search);
  for (const [name, value] of Object.entries(values)) {
    result.delete(name);
    for (const item of [value].flat()) if (item) result.append(name, item);
  }
  return result;
}

export function hrefWith(changes, { fresh = false } = {}) {
  const kept = fresh ? withValues("", { lang: param("lang") }) : location.search;
  return `?${withValues(kept, changes)}`;
}

/** `replace` adds no step for Back. `fresh` drops the rest of the state. */
export function navigate(changes, { replace = false, fresh = false } = {}) {
  const href = hrefWith(changes, { fresh });
  const isSame = href === hrefWith({}) || href === location.search;
  history[replace || isSame ? "replaceState" : "pushState"](null, "", href);
  dispatchEvent(new Event("popstate"));
}

export function onNavigation(listener) {
  addEventListener("popstate", listener);
}

/** A real link to another state, so it can also be copied or opened in a new tab. */
export function stateLink(changes, { fresh, ...attributes }, ...content) {
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(changes, { fresh });
    scrollTo(0, 0);
  }
  return h("a", { ...attributes, href: hrefWith(changes, { fresh }), onclick }, content);
}
