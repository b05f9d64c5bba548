// A search box that leaves Japanese input alone until the text is confirmed.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { suggestionList } from "./suggestions.js";

const PAUSE_MS = 200;
const IME_KEY_CODE = 229; // Safari ends the composition before it reports the Enter that confirmed it

/** With `asYouType` it searches after a pause, and has no button. `suggest` is as in suggestions.js. */
export function searchBox({ label, placeholder, maxLength, asYouType = false, onSearch, suggest }) {
  let shown = "";
  let timer;

  function search() {
    clearTimeout(timer);
    suggestions?.close();
    shown = input.value.trim();
    if (input.isConnected) onSearch(shown);
  }

  function searchSoon(event) {
    clearTimeout(timer);
    if (asYouType && !event.isComposing) timer = setTimeout(search, PAUSE_MS);
  }

  function onkeydown(event) {
    if (event.key === "Enter" && (event.isComposing || event.keyCode === IME_KEY_CODE))
      event.preventDefault();
  }

  function onsubmit(event) {
    event.preventDefault();
    search();
  }

  const input = h("input", {
    type: "search",
    "aria-label": label,
    placeholder,
    maxlength: maxLength,
    autocomplete: "off",
    enterkeyhint: "search",
    onkeydown,
    oninput: searchSoon,
    oncompositionend: searchSoon,
  });
  const button = !asYouType && h("button", { class: "button primary" }, t.search);
  const suggestions = suggest ? suggestionList(input, suggest, search) : null;
  const parts = [icon("search"), input, button, suggestions?.element];
  return {
    element: h("form", { class: "search-box", role: "search", onsubmit }, parts),
    /** Follows the URL, but keeps what is being typed while the URL's text stays the same. */
    show(text) {
      if (text !== shown) input.value = shown = text;
    },
  };
}
