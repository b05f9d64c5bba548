// Builds elements. A string always becomes a text node, so indexed text cannot turn into markup.

const JAPANESE = /[\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Han}]/u;

export function h(tag, attributes, ...children) {
  return build(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const pair of Object.entries(value)) element.style.setProperty(...pair);
    else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

function present(children) {
  return children.flat(Infinity).filter((child) => child || child === 0);
}

/** Replaces the children. The focus passes to the new element with the same `data-key`, or else nearby. */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  parent.replaceChildren(...present(children));
  if (!focused || focused === document.activeElement) return;
  const heir = parent.querySelector(`[data-key="${CSS.escape(focused.dataset.key ?? "")}"]`);
  (heir ?? parent.closest("[tabindex]")).focus({ preventScroll: true });
}

/** Returns a function that runs `draw` only if one of the values differs from last time.
 * A needless redraw would close an open menu, or fold up what the reader has unfolded. */
export function whenChanged() {
  let last = [];
  return (values, draw) => {
    if (values.every((value, at) => value === last[at])) return;
    last = values;
    draw();
  };
}

/** Marks Japanese text as such, for its glyphs, its line breaks and screen readers. */
export function langOf(text) {
  return JAPANESE.test(text.slice(0, 200)) ? "ja" : null;
}

/** About how many ems the text takes. */
export function emWidth(text) {
  return [...text].reduce((sum, character) => sum + (character > "\u2e7f" ? 1 : 0.6), 0);
}

/** A link if `url` is a web address, and otherwise just the content. */
export function webLink(url, ...content) {
  if (!isWebAddress(url)) return content;
  return h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, content);
}

export function isWebAddress(url) {
  return typeof url === "string" && /^https?:\/\//i.test(url) && URL.canParse(url);
}

/** Calls `draw` whenever the element's width changes. */
export function onWidth(element, draw) {
  let width = 0;
  new ResizeObserver(() => {
    if (!element.clientWidth || element.clientWidth === width) return;
    width = element.clientWidth;
    requestAnimationFrame(() => draw()); // drawing may change the height, which the observer must not see
  }).observe(element);
}

/** Adds the style sheets that lie beside a module, and waits for them: `await useStyles(import.meta.url, …)`. */
export function useStyles(module, ...names) {
  const load = (name) =>
    new Promise((done) => {
      const href = new URL(name, module);
      document.head.append(h("link", { rel: "stylesheet", href, onload: done, onerror: done }));
    });
  return Promise.all(names.map(load));
}
