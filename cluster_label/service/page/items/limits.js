// Limits on the ranking: a range for each number, and a value for each category field.

import { get, Resource } from "../common/api.js";
import { fill, h, langOf, whenChanged } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { navigate, params } from "../common/url.js";
import { categoriesIn, fieldLabel, toItem } from "./item.js";
import { t } from "./messages.js";

const SAMPLED = 300; // the items whose categories are offered; any other can be typed

const split = (filter) => filter.split(/=(.*)/s);
const setFilters = (filter) => navigate({ filter, size: null });
export const clearLimits = () => setFilters([]);

export function limits(index, schema) {
  const sample = new Resource(offerCategories);
  const controls = [
    ...schema.numbers.map((field) => rangeControl(field, fieldLabel(schema, field))),
    ...schema.categories.map((field, at) => valueControl(field, fieldLabel(schema, field), `values-${at}`)),
  ];
  const form = h(
    "form",
    { class: "panel", onsubmit },
    h(
      "div",
      { class: "limit-fields" },
      controls.map((control) => control.element),
    ),
    h(
      "div",
      { class: "row spread" },
      h("p", { class: "muted" }, schema.numbers.length > 0 && t.limitsMean),
      h("button", { class: "button" }, t.applyLimits),
    ),
  );
  const summary = h("summary", {}, t.limitsBy(controls.map((control) => control.label).join(t.comma)));
  const details = h("details", { hidden: !controls.length, ontoggle: fetchSample }, summary, form);
  const chips = h("div", { class: "row" });
  const ifChanged = whenChanged();
  let area;

  function inForce(field) {
    return (
      params("filter")
        .map(split)
        .findLast(([name]) => name === field)?.[1] ?? ""
    );
  }

  function onsubmit(event) {
    event.preventDefault();
    const edited = controls.filter((control) => control.read() !== control.shown);
    const kept = params("filter").filter((text) => !edited.some(({ field }) => field === split(text)[0]));
    setFilters([...kept, ...edited.map(({ field, read }) => read() && `${field}=${read()}`)]);
  }

  function fetchSample() {
    if (details.open && schema.categories.length)
      sample.want(area, (signal) => get([index, "_items"], { area, size: SAMPLED }, signal));
  }

  function offerCategories() {
    const items = sample.data?.hits.hits.map((hit) => toItem(schema, hit)) ?? [];
    for (const { field, list } of controls.filter((control) => control.list)) {
      const values = items.flatMap((item) => categoriesIn(schema, item, field));
      const commonestFirst = [...Map.groupBy(values, String)].sort((a, b) => b[1].length - a[1].length);
      fill(
        list,
        commonestFirst.map(([value]) => h("option", { value })),
      );
    }
  }

  function chip(filter) {
    const [field, value = ""] = split(filter);
    const [, low, high] = /^([^<]*)\.\.([^<]*)$/.exec(value) ?? [];
    const text = `${fieldLabel(schema, field)}: ${low || high ? t.between(low, high) : value}`;
    const onclick = () => setFilters(params("filter").filter((other) => other !== filter));
    const attributes = { class: "chip", lang: langOf(text), "aria-label": t.remove(text), onclick };
    return h("button", attributes, text, icon("close"));
  }

  function draw(target) {
    area = target;
    fetchSample();
    ifChanged([JSON.stringify(params("filter"))], () => {
      for (const control of controls) {
        control.write(inForce(control.field));
        control.shown = control.read();
      }
      fill(chips, params("filter").map(chip));
    });
  }

  return { element: h("div", { class: "limits", tabindex: -1 }, details, chips), draw };
}

function rangeControl(field, label) {
  // Text, not a number input: the service reads 3,000 and 1.2万.
  const inputs = ["low", "high"].map((end) =>
    h("input", {
      "aria-label": t.limitEnds[end](label),
      placeholder: t.limitHints[end],
      autocomplete: "off",
    }),
  );
  const ends = h("div", {}, inputs[0], h("span", { "aria-hidden": true }, "–"), inputs[1]);
  return {
    field,
    label,
    element: h("div", { class: "limit" }, h("span", { lang: langOf(label) }, label), ends),
    read() {
      const typed = inputs.map((input) => input.value.trim());
      return typed.some(Boolean) ? typed.join("..") : "";
    },
    write(value) {
      const [low, high = low] = value.split("..");
      [inputs[0].value, inputs[1].value] = [low, high];
    },
  };
}

function valueControl(field, label, id) {
  const input = h("input", { list: id, placeholder: t.anyValue, autocomplete: "off" });
  const list = h("datalist", { id });
  const name = h("span", { lang: langOf(label) }, label);
  return {
    field,
    label,
    list,
    element: h("label", { class: "limit" }, name, h("div", {}, input, list)),
    read: () => input.value.trim(),
    write: (value) => (input.value = value),
  };
}
