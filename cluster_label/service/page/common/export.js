// Downloads of results: CSV for spreadsheets, and JSON as the service gave it.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./language.js";

const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
const LONGEST_CELL = 32_000; // past 32,767 characters, Excel spills a cell into the next rows
const LONGEST_NAME_BYTES = 200;
const BYTE_ORDER_MARK = "\ufeff"; // without it, Excel does not read UTF-8

/** `table()` gives the rows, header first. It may be async, and so may `json` if it is a function.
 * `name` is a text or a list of parts, and `scope` says what is exported. */
export function exportButtons(name, table, json, scope) {
  const formats = {
    CSV: async () => new Blob([BYTE_ORDER_MARK, toCsv(await table())], { type: "text/csv" }),
    JSON: async () => {
      const value = typeof json === "function" ? await json() : json;
      return new Blob([JSON.stringify(value, null, 2)], { type: "application/json" });
    },
  };
  const fault = h("span", { class: "muted" });
  const buttons = Object.entries(formats).map(([format, blob]) => {
    async function onclick() {
      fill(fault);
      try {
        download(`${fileStem([name].flat())}.${format.toLowerCase()}`, await blob());
      } catch {
        fill(fault, h("span", { role: "alert" }, t.exportFailed));
      }
    }
    const attributes = { class: "quiet-button", "data-key": format, "aria-label": t.exportAs(format) };
    return h("button", { ...attributes, title: scope, onclick }, icon("download"), format);
  });
  return h("div", { class: "exports" }, fault, buttons);
}

/** Shortens the longest parts first, so that the last one, which tells exports apart, is never cut off. */
function fileStem(texts) {
  const parts = texts.filter(Boolean).map((text) => [...text.replace(/[^\p{L}\p{N}_-]+/gu, "-")]);
  const stem = () => parts.map((part) => part.join("")).join("_");
  while (new Blob([stem()]).size > LONGEST_NAME_BYTES && parts.some((part) => part.length))
    parts.reduce((longest, part) => (part.length > longest.length ? part : longest)).pop();
  return stem();
}

function toCsv(rows) {
  return rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("");
}

function cell(value) {
  if (typeof value === "number") return value;
  let text = String(value ?? "");
  if (text.length > LONGEST_CELL) text = `${text.slice(0, LONGEST_CELL)}…`;
  return `"${FORMULA.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

export function download(filename, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
