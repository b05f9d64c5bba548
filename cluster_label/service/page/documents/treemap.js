// The facets as tiles whose areas are their counts. It is one stop for Tab; arrow keys move within it.

import { emWidth, fill, h, langOf, onWidth } from "../common/dom.js";
import { t } from "./messages.js";
import { chooseFacet, colourOf } from "./facets.js";
import { squarify } from "./squarify.js";

const FONT_SIZES = [22, 20, 18, 16, 15, 14, 13, 12, 11];
const LINE_HEIGHT = 1.25;
const PADDING = 11; // both sides together, with the gap between tiles
const WIDEST_LINE = 0.88; // of the tile, for type that could still be smaller
const COUNT_HEIGHT = 15;
const WORDS = new Intl.Segmenter("ja", { granularity: "word" });
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

export function treemap() {
  const element = h("div", { class: "treemap", role: "toolbar", "aria-label": t.treemap, onkeydown });
  let shown = { facets: [], chosen: null };

  function draw(next = shown) {
    const { facets, chosen } = (shown = next);
    element.style.setProperty("--tiles", facets.length);
    const { clientWidth: width, clientHeight: height } = element;
    if (!width) return;
    const boxes = squarify(
      facets.map((facet) => facet.size),
      width,
      height,
    );
    fill(
      element,
      facets.map((facet, place) => tile(facet, boxes[place], chosen, facet === (chosen ?? facets[0]))),
    );
  }

  function onkeydown(event) {
    if (!STEPS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    const tiles = [...element.children];
    tiles.at((tiles.indexOf(event.target) + STEPS[event.key]) % tiles.length).focus();
  }

  onWidth(element, draw);
  return { element, draw };
}

function tile(facet, box, chosen, isTabStop) {
  const { size, lines, hasCount } = fitted(facet.label, box.width - PADDING, box.height - PADDING);
  const name = t.facetWithCount(facet.label, facet.size);
  const pixels = { left: box.x, top: box.y, width: box.width, height: box.height, "font-size": size };
  const style = Object.fromEntries(
    Object.entries(pixels).map(([property, value]) => [property, `${value}px`]),
  );
  return h(
    "button",
    {
      class: "tile",
      style: { ...style, ...colourOf(facet), "--lines": lines },
      tabindex: isTabStop ? 0 : -1,
      title: name,
      "aria-label": name,
      "aria-pressed": facet === chosen,
      "data-key": `tile-${facet.key}`,
      onclick: () => chooseFacet(facet === chosen ? null : facet),
    },
    lines > 0 &&
      h("span", { class: "tile-label", lang: langOf(facet.label) ?? "en" }, breakable(facet.label)),
    hasCount && h("span", { class: "tile-count" }, facet.size),
  );
}

/** Lets a Japanese compound break between its words: 国民健康/保険法, not 国民健/康保険法. */
function breakable(label) {
  return [...WORDS.segment(label)].map(({ segment, index }) => [
    index > 0 && segment.length > 1 && h("wbr", {}),
    segment,
  ]);
}

/** The largest type that suits the tile and shows the whole label, on one line if that can be read. */
function fitted(label, width, height) {
  const largest = Math.max(13, Math.sqrt(width * height) / 7);
  const linesAt = (size) => Math.ceil(emWidth(label) / Math.max(0.1, Math.floor(width / size)));
  const spare = (size) => height - linesAt(size) * size * LINE_HEIGHT;
  const longestWord = langOf(label) ? 1 : Math.max(...label.split(" ").map(emWidth));
  const fitting = FONT_SIZES.filter(
    (size) => size <= largest && spare(size) >= COUNT_HEIGHT && longestWord * size <= width,
  );
  const size =
    fitting.find((size) => size >= 12 && emWidth(label) * size <= width * WIDEST_LINE) ??
    fitting[0] ??
    FONT_SIZES.at(-1);
  const lines =
    width < size * 2 ? 0 : Math.floor((height - (fitting.length ? COUNT_HEIGHT : 0)) / (size * LINE_HEIGHT));
  return { size, lines, hasCount: fitting.length > 0 && width >= size };
}
