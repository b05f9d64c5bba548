// The list under a search box. The focus stays in the box, and the arrow keys move through the list.

import { Resource } from "./api.js";
import { fill, h, langOf } from "./dom.js";
import { t } from "./language.js";
import { number } from "./numbers.js";

const PAUSE_MS = 120;
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

/** `suggest(text, signal)` gives [{text, count}]. A failure shows nothing: the search itself will say why. */
export function suggestionList(input, suggest, onChoice) {
  const id = "suggestions";
  const element = h("ul", { id, class: "suggestions", role: "listbox", "aria-label": t.suggestions });
  const found = new Resource(draw);
  let active = -1;
  let timer;

  function draw() {
    const options = (found.data ?? []).map(({ text, count }, at) =>
      h(
        "li",
        { id: `${id}-${at}`, role: "option", "aria-selected": at === active, onclick: () => choose(text) },
        h("span", { lang: langOf(text) }, text),
        h("span", { class: "muted" }, number(count)),
      ),
    );
    fill(element, options);
    element.hidden = !options.length;
    if (options[active]) input.setAttribute("aria-activedescendant", options[active].id);
    else input.removeAttribute("aria-activedescendant");
  }

  function close() {
    clearTimeout(timer);
    active = -1;
    found.want(null);
    draw();
  }

  function choose(text) {
    input.blur(); // ends a Japanese composition, which would otherwise be typed over the choice
    input.value = text;
    onChoice();
    input.focus();
  }

  function oninput() {
    clearTimeout(timer);
    if (!input.value.trim()) return close();
    active = -1;
    draw();
    timer = setTimeout(() => found.want(input.value, (signal) => suggest(input.value, signal)), PAUSE_MS);
  }

  function onkeydown(event) {
    if (element.hidden || event.isComposing || event.defaultPrevented) return;
    const stops = found.data.length + 1; // and the typed text
    if (STEPS[event.key]) {
      active = ((active + 1 + STEPS[event.key] + stops) % stops) - 1;
      draw();
    } else if (event.key === "Enter" && found.data[active]) choose(found.data[active].text);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  }

  input.setAttribute("aria-autocomplete", "list");
  input.setAttribute("aria-controls", id);
  for (const [name, listener] of Object.entries({ input: oninput, keydown: onkeydown, blur: close }))
    input.addEventListener(name, listener);
  element.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus in the box
  draw();
  return { element, close };
}
