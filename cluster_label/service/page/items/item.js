// An item as the page shows and exports it, in the field names of its index.

import { isWebAddress } from "../common/dom.js";
import { t } from "./messages.js";

const LINK_NAME = /url|link|site|homepage|^hp$|リンク|サイト|ホームページ/i;
const PICTURE_NAME = /image|img|photo|picture|thumb|logo|画像|写真/i;
const PLAIN_NUMBER = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$|^-?\d+(\.\d+)?$/;

const isRestaurants = (schema) => schema.kind === "restaurants";

/** The fields of the restaurant preset have names in each language. Any other keeps its own. */
export function fieldLabel(schema, field) {
  return isRestaurants(schema) && Object.hasOwn(t.presetFields, field) ? t.presetFields[field] : field;
}

/** A budget is dear or cheap. Other numbers are high or low. */
export function wordsFor(schema, field) {
  return isRestaurants(schema) && field === "budget" ? t.ofBudget : t.ofNumber;
}

/** `numbers` maps each known number's field to {value, text, percentile}.
 * The value of a band is its midpoint, which places it but is never shown. */
export function toItem(schema, hit) {
  const source = hit._source;
  const texts = schema.texts.filter((field) => !(isRestaurants(schema) && field === "genre"));
  const known = schema.numbers.filter((field) => typeof source[field] === "number");
  return {
    id: hit._id,
    name: source.name,
    area: hit.area,
    source,
    url: linkOf(source),
    description: texts.flatMap((field) => source[field] || []).join(" / "),
    categories: hit.categories,
    numbers: new Map(known.map((field) => [field, { value: source[field], ...hit.numbers[field] }])),
    score: hit._score,
    reasons: (hit.reasons ?? []).map((text, at) => ({ text, kind: hit.reason_details[at].kind })),
  };
}

function linkOf(source) {
  const merit = (field) =>
    (field.toLowerCase() === "url") + LINK_NAME.test(field) - 2 * PICTURE_NAME.test(field);
  return Object.keys(source)
    .sort((one, other) => merit(other) - merit(one))
    .flatMap((field) => source[field])
    .find((value) => isWebAddress(value) && !/\s/.test(value));
}

/** A restaurant that lists no categories has its genre. */
export function categoriesIn(schema, { source }, field) {
  const listed = [source[field] ?? []].flat();
  return !listed.length && isRestaurants(schema) && field === "categories" && source.genre
    ? [source.genre]
    : listed;
}

/** `rankings` are [method, items] pairs. */
export function toTable(schema, rankings) {
  const fields = [...schema.categories, ...schema.numbers];
  const ours = (...names) => names.map((name) => (fields.includes(name) ? `_${name}` : name));
  const hasLinks = rankings.some(([, items]) => items.some((item) => item.url));
  const header = [...ours("method", "rank"), "id", "name", "area", ...fields, ...ours("score", "reasons")];
  const rows = rankings.flatMap(([method, items]) =>
    items.map((item, at) => [
      ...[method, at + 1, item.id, item.name, item.area],
      ...schema.categories.map((field) => categoriesIn(schema, item, field).join("; ")),
      ...schema.numbers.map((field) => asListed(item.numbers.get(field))),
      item.score,
      item.reasons.map((reason) => reason.text).join("; "),
      ...(hasLinks ? [item.url] : []),
    ]),
  );
  return [[...header, ...(hasLinks ? ours("url") : [])], ...rows];
}

/** A bare number stays one, so that a spreadsheet can add it up. */
function asListed(number) {
  return number && (PLAIN_NUMBER.test(number.text) ? number.value : number.text);
}
