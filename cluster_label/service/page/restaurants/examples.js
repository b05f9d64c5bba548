// Finding places in the area that you know, and ticking those that you like or dislike.

import { get, Resource } from "../common/api.js";
import { textButton } from "../common/controls.js";
import { fill, h, langOf } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { t } from "../common/language.js";
import { failure, loading, statusLine } from "../common/notices.js";
import { searchBox } from "../common/search-box.js";
import { navigate, param, params } from "../common/url.js";
import { toPlace } from "./places.js";

const PAGE = 30;
const MOST_LISTED = 1_000;
const OPINIONS = ["like", "unlike"];

export const clearExamples = () => navigate({ like: [], unlike: [] });

/** `known` maps ids to the places seen so far. This adds to it. `onSkip` moves the focus past the list. */
export function examplePicker(index, known, onChange, onSkip) {
  const listing = new Resource(onChange);
  const onSearch = (q) => navigate({ q }, { replace: true });
  const box = searchBox({
    label: t.findPlaces,
    placeholder: t.findPlaceholder,
    maxLength: 200,
    asYouType: true,
    onSearch,
  });
  const status = statusLine();
  const list = h("div", { class: "place-list", tabindex: -1 });
  const chips = h("div", { class: "examples", tabindex: -1 });
  const skip = h("button", { class: "button skip", onclick: onSkip }, t.skipPlaces);
  let wanted = {};

  function draw(area) {
    const q = param("q");
    box.show(q);
    if (wanted.area !== area || wanted.q !== q) {
      wanted = { area, q, size: PAGE };
      list.scrollTop = 0;
    }
    listing.want(wanted, (signal) => get([index, "_restaurants"], wanted, signal));
    const places = listing.data?.hits.hits.map(toPlace) ?? [];
    const total = listing.data?.hits.total.value;
    for (const place of places) known.set(place.id, place);

    function showMore() {
      wanted = { ...wanted, size: Math.min(wanted.size + PAGE, MOST_LISTED) };
      draw(area);
    }
    const hasMore = places.length < Math.min(total, MOST_LISTED);
    list.setAttribute("aria-busy", listing.isLoading);
    if (!listing.isLoading) status.say(listing.error ? "" : total ? t.placeCount(total) : t.noPlaces);
    if (listing.error) fill(list, failure(listing, t.changeSearch));
    else if (!listing.data) fill(list, loading());
    else fill(list, h("ul", {}, places.map(placeRow)), hasMore && textButton("more", t.morePlaces, showMore));
    fill(chips, chosenChips(known));
  }

  return { element: h("div", { class: "picker" }, box.element, status.element, skip, list, chips), draw };
}

function setOpinion(id, opinion) {
  const ids = (name) => [...params(name).filter((other) => other !== id), ...(name === opinion ? [id] : [])];
  navigate({ like: ids("like"), unlike: ids("unlike") });
}

function placeRow({ id, name, categories, budgetText }) {
  const facts = [budgetText, ...categories].filter(Boolean).join(" · ");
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
