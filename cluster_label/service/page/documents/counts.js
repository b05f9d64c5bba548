// The fields' counts over all matches, and ranges. Each narrows the search by a filter.

import { select, textButton } from "../common/controls.js";
import { fill, h, langOf } from "../common/dom.js";
import { number } from "../common/numbers.js";
import { navigate, params, stateLink } from "../common/url.js";
import { NO_FACET } from "./facets.js";
import { t } from "./messages.js";
import { rangeEnds, rangeText } from "./request.js";

const COUNTED_AT_FIRST = 8;
const MOST_ADDED = 8;
const BUCKETS_AT_FIRST = 6;
const IDENTIFIES = /(^|[._])(url|uri|link|id|uuid)$/i;

const hasRanges = ({ type }) => type === "number" || type === "date";

/** The first fields, and those that the reader has added. */
export function countedFields(fields) {
  const first = fields.filter(({ name }) => !IDENTIFIES.test(name)).slice(0, COUNTED_AT_FIRST);
  const added = params("count").flatMap((name) => fields.filter((field) => field.name === name));
  return [...new Set([...first, ...added.slice(-MOST_ADDED)])];
}

export function fieldCounts(fields, { answer, total, request }) {
  const counts = (field) => answer.aggregations?.[field.name];
  const isWanted = (field) =>
    params("count").includes(field.name) ||
    ownFilters(field, request).length > 0 ||
    narrowsUsefully(field, counts(field)?.buckets ?? [], total);
  const shown = countedFields(fields).filter((field) => counts(field) && isWanted(field));
  const others = fields.filter((field) => !shown.includes(field)).map(({ name }) => [name, name]);
  const add = (name) => navigate({ count: [...params("count"), name] });
  return [
    shown.map((field) => fieldGroup(field, counts(field), total, request)),
    others.length > 0 && select("count", t.otherField, [["", t.choose], ...others], "", add),
  ];
}

/** Not a value that all matches share, nor names that each match has for itself. */
function narrowsUsefully(field, buckets, total) {
  const narrowing = buckets.filter((bucket) => bucket.doc_count < total);
  const areFew = buckets.length <= BUCKETS_AT_FIRST;
  return narrowing.some((bucket) => hasRanges(field) || areFew || bucket.doc_count > 1);
}

function ownFilters({ name }, { filter }) {
  return filter.filter((text) => text.startsWith(`${name}=`));
}

/** A new range takes the old one's place. Values add up, since a record may have several tags. */
function withFilter(field, request, text) {
  const replaced = hasRanges(field) ? ownFilters(field, request) : [];
  return { ...NO_FACET, filter: [...request.filter.filter((other) => !replaced.includes(other)), text] };
}

function fieldGroup(field, { buckets, sum_other_doc_count: rest }, total, request) {
  const list = h("ul", {});
  const item = (bucket) => h("li", {}, bucketLink(field, bucket, total, request));
  // A scale reads best whole.
  const atFirst =
    hasRanges(field) || buckets.length <= BUCKETS_AT_FIRST + 1 ? buckets.length : BUCKETS_AT_FIRST;
  const restLine = h("p", { class: "muted", hidden: atFirst < buckets.length }, t.rarerValues);
  const moreLabel = t.showMore(buckets.length - atFirst);

  function toggle({ currentTarget: button }) {
    const isOpen = list.children.length === atFirst;
    fill(list, buckets.slice(0, isOpen ? undefined : atFirst).map(item));
    button.textContent = isOpen ? t.lessText : moreLabel;
    button.setAttribute("aria-expanded", isOpen);
    restLine.hidden = !isOpen;
  }

  fill(list, buckets.slice(0, atFirst).map(item));
  return h(
    "div",
    { class: "field-counts", role: "group", "aria-label": field.name },
    h("h2", { class: "eyebrow", lang: langOf(field.name) }, field.name),
    buckets.length ? list : h("p", { class: "muted" }, t.noValues),
    rest > 0 && restLine,
    atFirst < buckets.length &&
      textButton(`more-${field.name}`, moreLabel, toggle, { "aria-expanded": false }),
    hasRanges(field) && rangeForm(field, request),
  );
}

function bucketLink(field, bucket, total, request) {
  const key = String(bucket.key_as_string ?? bucket.key);
  const label = field.type === "boolean" ? (t.truths[key] ?? key) : hasRanges(field) ? rangeText(key) : key;
  const content = [
    h("span", { class: "facet-label", lang: langOf(label) }, label),
    h("span", { class: "count" }, number(bucket.doc_count)),
  ];
  const attributes = { class: "bucket", "data-key": bucket.filter };
  if (request.filter.includes(bucket.filter)) {
    const without = { ...NO_FACET, filter: request.filter.filter((text) => text !== bucket.filter) };
    return stateLink(without, { ...attributes, "aria-current": true, title: t.remove(label) }, content);
  }
  if (bucket.doc_count === total) return h("span", { class: "bucket" }, content);
  return stateLink(withFilter(field, request, bucket.filter), attributes, content);
}

function rangeForm(field, request) {
  const { name, type } = field;
  const present = rangeEnds(
    ownFilters(field, request)
      .at(-1)
      ?.slice(name.length + 1) ?? "",
  );
  // Text, not a picker: the service reads 2024, 令和6年9月 and 1.2万.
  const [low, high] = ["low", "high"].map((end) =>
    h("input", {
      "aria-label": t.rangeEnds[type][end](name),
      "data-key": `${end}-${name}`,
      placeholder: t.rangeHints[type][end],
      value: present?.leavesOutHigh ? null : present?.[end],
      autocomplete: "off",
    }),
  );

  function onsubmit(event) {
    event.preventDefault();
    const ends = [low, high].map((input) => input.value.trim());
    navigate(withFilter(field, request, ends.some(Boolean) ? `${name}=${ends.join("..")}` : ""));
  }

  const attributes = { class: "button", "data-key": `range-${name}`, "aria-label": t.applyRange(name) };
  const dash = h("span", { "aria-hidden": true }, "–");
  return h("form", { class: "range", onsubmit }, low, dash, high, h("button", attributes, t.apply));
}
