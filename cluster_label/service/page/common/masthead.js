// The bar at the top: index, view, language and theme.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { language, t } from "./language.js";
import { number } from "./numbers.js";
import { recall, remember } from "./storage.js";
import { hrefWith, navigate, param } from "./url.js";

const OTHER = language === "ja" ? { code: "en", name: "English" } : { code: "ja", name: "日本語" };

/** Returns the function that draws it. */
export function masthead(header) {
  const onchange = () => navigate({ index: picker.value }, { fresh: true });
  const picker = h("select", { id: "index", onchange });
  const field = h("div", { class: "field index-picker" }, h("label", { for: "index" }, t.index), picker);
  const otherLanguage = h("a", { class: "quiet-button", lang: OTHER.code }, OTHER.name);
  const otherView = h("a", { class: "quiet-button other-view" });
  header.append(field, otherView, otherLanguage, themeButton());

  return (indices, current) => {
    const groups = Object.entries(t.kinds).map(([kind, label]) => {
      const options = indices.filter((index) => index.kind === kind).map(option);
      return options.length > 0 && h("optgroup", { label }, options);
    });
    const isUnlisted = current && !indices.some((index) => index.name === current);
    fill(picker, isUnlisted && option({ name: current }), groups);
    picker.value = current;
    field.hidden = !picker.options.length;
    const isOnTopics = param("view") === "topics";
    const [name, shortName] = isOnTopics ? [t.searchView, t.searchView] : [t.topicsView, t.topicsViewShort];
    fill(otherView, h("span", {}, name), h("span", { class: "short", "aria-hidden": true }, shortName));
    otherView.href = hrefWith({ view: isOnTopics ? "" : "topics" }, { fresh: true });
    otherLanguage.href = hrefWith({ lang: OTHER.code });
  };
}

function option({ name, count }) {
  return h("option", { value: name }, count ? `${name} (${number(count)})` : name);
}

function themeButton() {
  const root = document.documentElement;
  const systemTheme = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  root.dataset.theme = recall("theme");

  function onclick() {
    const next = (root.dataset.theme || systemTheme()) === "dark" ? "light" : "dark";
    root.dataset.theme = next === systemTheme() ? "" : next; // back to following the system
    remember("theme", root.dataset.theme);
  }
  return h(
    "button",
    { class: "quiet-button", "aria-label": t.theme, title: t.theme, onclick },
    icon("theme"),
  );
}
