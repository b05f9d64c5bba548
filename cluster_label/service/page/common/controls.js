import { h } from "./dom.js";

/** `choices` are [value, text] pairs. `key` keeps the focus across redraws. */
export function select(key, label, choices, value, onChoice) {
  const options = choices.map(([choice, text]) =>
    h("option", { value: choice, selected: choice === value }, text),
  );
  const onchange = (event) => onChoice(event.target.value);
  const id = `select-${key}`;
  return h(
    "div",
    { class: "field" },
    h("label", { for: id }, label),
    h("select", { id, "data-key": key, onchange }, options),
  );
}

export function toggle(key, label, checked, onToggle) {
  const onchange = (event) => onToggle(event.target.checked);
  const input = h("input", { type: "checkbox", role: "switch", "data-key": key, checked, onchange });
  return h("label", { class: "toggle" }, input, label);
}

export function textButton(key, label, onclick, attributes = {}) {
  return h("button", { class: "text-button", "data-key": key, onclick, ...attributes }, label);
}

/** A small bar, filled to `share`. The figure must stand beside it as text. */
export function meter(share) {
  return h("span", { class: "meter", style: { "--share": share }, "aria-hidden": true });
}
