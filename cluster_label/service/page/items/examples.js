// Finding items in the area that you know, and ticking those that you like or dislike.

import { get, Resource } from "../common/api.js";
import { textButton } from "../common/controls.js";
import { fill, h, langOf } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { failure, loading, statusLine } from "../common/notices.js";
import { searchBox } from "../common/search-box.js";
import { navigate, param, params } from "../common/url.js";
import { fieldLabel, toItem } from "./item.js";
import { menu } from "./menu.js";
import { t } from "./messages.js";

const PAGE = 30;
const MOST_LISTED = 1_000;
const OPINIONS = ["like", "unlike"];

export const clearExamples = () => navigate({ like: [], unlike: [] });

/** `known` maps ids to the items seen so far. This adds to it. `onSkip` moves the focus past the list. */
export function examplePicker(index, schema, known, onChange, onSkip) {
  const listing = new Resource(onChange);
  const onSearch = (q) => navigate({ q }, { replace: true });
  const box = searchBox({
    label: t.findItems,
    placeholder: t.findPlaceholder,
    maxLength: 200,
    asYouType: true,
    onSearch,
  });
  const order = menu("sort", t.sortBy, (sort) => navigate({ sort }, { replace: true }));
  const orders = schema.numbers.flatMap((field) =>
    ["desc", "asc"].map((way) => [`${field}:${way}`, t.orders[way](fieldLabel(schema, field))]),
  );
  const status = statusLine();
  const tools = h("div", { class: "row spread" }, status.element, orders.length > 0 && order.element);
  const list = h("div", { class: "item-list", tabindex: -1 });
  const chips = h("div", { class: "examples", tabindex: -1 });
  const skip = h("button", { class: "button skip", onclick: onSkip }, t.skipItems);
  let wanted = {};

  function draw(area) {
    const q = param("q");
    box.show(q);
    const sort = orders.some(([value]) => value === param("sort")) ? param("sort") : "";
    order.show([["", t.orders.none], ...orders], sort);
    if (wanted.area !== area || wanted.q !== q || wanted.sort !== sort) {
      wanted = { area, q, sort, size: PAGE };
      list.scrollTop = 0;
    }
    listing.want(wanted, (signal) => get([index, "_items"], wanted, signal));
    const items = listing.data?.hits.hits.map((hit) => toItem(schema, hit)) ?? [];
    const total = listing.data?.hits.total.value;
    for (const item of items) known.set(item.id, item);

    function showMore() {
      wanted = { ...wanted, size: Math.min(wanted.size + PAGE, MOST_LISTED) };
      draw(area);
    }
    const hasMore = items.length < Math.min(total, MOST_LISTED);
    list.setAttribute("aria-busy", listing.isLoading);
    if (!listing.isLoading) status.say(listing.error ? "" : total ? t.itemCount(total) : t.noItems);
    if (listing.error) fill(list, failure(listing, t.changeSearch));
    else if (!listing.data) fill(list, loading());
    else
      fill(
        list,
        h(
          "ul",
          {},
          items.map((item) => itemRow(schema, item)),
        ),
        hasMore && textButton("more", t.moreItems, showMore),
      );
    fill(chips, chosenChips(known));
  }

  return { element: h("div", { class: "picker" }, box.element, tools, skip, list, chips), draw };
}

function setOpinion(id, opinion) {
  const ids = (name) => [...params(name).filter((other) => other !== id), ...(name === opinion ? [id] : [])];
  navigate({ like: ids("like"), unlike: ids("unlike") });
}

function itemRow(schema, { id, name, categories, numbers }) {
  const isAlone = schema.kind === "restaurants" && schema.numbers.length === 1;
  const amounts = [...numbers].map(([field, { text }]) =>
    isAlone ? text : `${fieldLabel(schema, field)}\u00a0${text}`,
  );
  const facts = [...amounts, ...categories].join(" · ");
  const buttons = OPINIONS.map((opinion) => {
    const isOn = params(opinion).includes(id);
    const attributes = {
      class: `opinion ${opinion}`,
      title: t.opinions[opinion],
      "aria-label": `${t.opinions[opinion]}: ${name}`,
      "aria-pressed": isOn,
      "data-key": `${opinion}-${id}`,
      onclick: () => setOpinion(id, isOn ? null : opinion),
    };
    return h("button", attributes, icon(opinion));
  });
  const text = h(
    "div",
    { lang: langOf(name + facts) },
    h("strong", {}, name),
    h("span", { class: "muted" }, facts),
  );
  return h("li", {}, text, buttons);
}

function chosenChips(known) {
  const chips = OPINIONS.flatMap((opinion) =>
    params(opinion).map((id) => {
      const name = known.get(id)?.name ?? id;
      const label = t.remove(`${name} (${t.opinions[opinion]})`);
      const attributes = { class: `chip ${opinion}`, "aria-label": label, "data-key": id };
      const text = h("span", { lang: langOf(name) }, name);
      return h(
        "button",
        { ...attributes, onclick: () => setOpinion(id, null) },
        icon(opinion),
        text,
        icon("close"),
      );
    }),
  );
  if (!chips.length) return null;
  const heading = h("h3", { class: "eyebrow" }, t.yourExamples);
  return [
    h("div", { class: "row spread" }, heading, textButton("clear", t.clearExamples, clearExamples)),
    h("div", { class: "row" }, chips),
  ];
}
