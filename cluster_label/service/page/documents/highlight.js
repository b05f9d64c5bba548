// Marks the query and the label in a text, and cuts a long text down to the passages around them.

import { h, langOf } from "../common/dom.js";
import { spellings } from "./spellings.js";

const SNIPPET_LENGTH = { ja: 150, other: 300 };
const MOST_MARKS = 2_000;

/** Finds any of the phrases, the longest first. Null if there are none. */
export function finder(phrases) {
  const patterns = phrases.toSorted((a, b) => b.length - a.length).map(spellings);
  return patterns.length ? new RegExp(patterns.join("|"), "giu") : null;
}

/** `finders` has a finder for `label` and one for `query`. The label wins where they overlap. */
export function highlighted(text, finders) {
  const found = ["label", "query"].flatMap((kind) =>
    [...(finders[kind] ? text.matchAll(finders[kind]) : [])]
      .slice(0, MOST_MARKS)
      .map((match) => ({ kind, start: match.index, end: match.index + match[0].length })),
  );
  const nodes = [];
  let done = 0;
  for (const { kind, start, end } of found.sort((a, b) => a.start - b.start)) {
    if (end <= done) continue;
    nodes.push(text.slice(done, start), h("mark", { class: kind }, text.slice(Math.max(start, done), end)));
    done = end;
  }
  return [...nodes, text.slice(done)];
}

/** The text itself if it is short, or else passages with the first match of each finder. */
export function snippet(text, finders) {
  const length = SNIPPET_LENGTH[langOf(text) ?? "other"];
  if (text.length <= length * 1.2) return text;
  const places = Object.values(finders)
    .map((pattern) => (pattern ? text.search(pattern) : -1))
    .filter((place) => place >= 0)
    .sort((a, b) => a - b);
  const [first = 0, last = first] = places;
  const passages =
    last - first < length * 0.6
      ? [passage(text, first, length * 0.25, length)]
      : places.map((place) => passage(text, place, length * 0.15, length * 0.55));
  const pieces = passages.map(([start, end]) => text.slice(start, end).trim());
  return `${passages[0][0] > 0 ? "…" : ""}${pieces.join(" … ")}${passages.at(-1)[1] < text.length ? "…" : ""}`;
}

/** Starts at most `lead` characters before `place`: at a sentence if it can, or else at a clause or word. */
function passage(text, place, lead, length) {
  let start = Math.max(0, Math.floor(Math.min(place - lead, text.length - length)));
  if (start > 0) {
    const before = text.slice(start, place);
    const boundary = /[。！？\n]|[.!?] /.exec(before) ?? /[、，\s]/.exec(before);
    if (boundary) start += boundary.index + boundary[0].length;
  }
  const end = Math.min(text.length, Math.floor(start + length));
  const splitWord = /[a-z]/i.test(text.charAt(end)) ? /[a-z]{0,20}$/i.exec(text.slice(start, end))[0] : "";
  return [start, end - splitWord.length].map((at) => (/[\udc00-\udfff]/.test(text.charAt(at)) ? at + 1 : at));
}
