// The marks of examples and results under an area's bars. Each stands at its own value.

import { emWidth, svg } from "../common/dom.js";

const HEIGHT = 18;
const FONT_SIZE = 10;
const PADDING = 9;

/** Equal values share a mark, and marks that would overlap go below each other. */
export function laneOfMarks(dots, x, top) {
  const placed = [];
  for (const tied of Map.groupBy(dots, (dot) => `${dot.kind} ${dot.value}`).values()) {
    const { kind, symbol, value } = tied[0];
    const text = symbol ? symbol + (tied.length > 1 ? tied.length : "") : runs(tied.map((dot) => dot.rank));
    const width = Math.max(HEIGHT - 2, FONT_SIZE * emWidth(text) + PADDING);
    const inTheWay = placed.filter((other) => Math.abs(other.x - x(value)) < (other.width + width) / 2 + 1);
    let level = 0;
    while (inTheWay.some((other) => other.level === level)) level++;
    placed.push({ kind, text, width, level, tied, x: x(value), y: top + HEIGHT * (level + 0.5) });
  }
  const height = HEIGHT * Math.max(0, ...placed.map(({ level }) => level + 1));
  return { height, placed, shapes: placed.map(mark) };
}

/** "1–3, 7" for 1, 2, 3 and 7. */
function runs(ranks) {
  const starts = ranks.filter((rank) => !ranks.includes(rank - 1));
  const ends = ranks.filter((rank) => !ranks.includes(rank + 1));
  return starts.map((start, at) => (start === ends[at] ? start : `${start}–${ends[at]}`)).join(", ");
}

function mark({ kind, text, width, tied, x, y }) {
  const radius = HEIGHT / 2 - 1;
  return svg(
    "g",
    { class: `dot ${kind}`, transform: `translate(${x} ${y})` },
    svg("title", {}, tied.map((dot) => `${dot.item.name}: ${dot.text}`).join("\n")),
    svg("rect", { x: -width / 2, y: -radius, width, height: 2 * radius, rx: radius }),
    svg("text", { y: 3.5 }, text),
  );
}
