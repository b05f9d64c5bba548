// Squarified treemap layout (Bruls, Huizing and van Wijk).

import { sum } from "../common/numbers.js";

/** A rectangle for each size, in order, with an area in proportion to it. Together they fill the box. */
export function squarify(sizes, width, height) {
  const scale = (width * height) / sum(sizes);
  const areas = sizes.map((size) => size * scale);
  const rectangles = [];
  let [x, y] = [0, 0];
  while (areas.length) {
    const isColumn = width - x >= height - y;
    const side = isColumn ? height - y : width - x;
    const strip = [areas.shift()];
    while (areas.length && worstAspect([...strip, areas[0]], side) <= worstAspect(strip, side)) {
      strip.push(areas.shift());
    }
    const thickness = sum(strip) / side;
    let along = 0;
    for (const area of strip) {
      const length = area / thickness;
      rectangles.push(
        isColumn
          ? { x, y: y + along, width: thickness, height: length }
          : { x: x + along, y, width: length, height: thickness },
      );
      along += length;
    }
    if (isColumn) x += thickness;
    else y += thickness;
  }
  return rectangles;
}

function worstAspect(strip, side) {
  const square = (sum(strip) / side) ** 2;
  return Math.max(...strip.map((area) => Math.max(square / area, area / square)));
}
