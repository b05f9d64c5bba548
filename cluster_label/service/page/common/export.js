// Downloads of results: CSV for spreadsheets, and JSON as the service gave it.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./language.js";

const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
const LONGEST_CELL = 32_000; // past 32,767 characters, Excel spills a cell into the next rows
const BYTE_ORDER_MARK = "\ufeff"; // without it, Excel does not read UTF-8

/** `table()` gives the rows, header first. */
export function exportButtons(name, table, json) {
  const formats = {
    CSV: () => new Blob([BYTE_ORDER_MARK, toCsv(table())], { type: "text/csv" }),
    JSON: () => new Blob([JSON.stringify(json, null, 2)], { type: "application/json" }),
  };
  const stem = [...name.replace(/[^\p{L}\p{N}_-]+/gu, "-")].slice(0, 60).join("");
  return h(
    "div",
    { class: "exports" },
    Object.entries(formats).map(([format, blob]) => {
      const onclick = () => download(`${stem}.${format.toLowerCase()}`, blob());
      const attributes = {
        class: "quiet-button",
        "data-key": format,
        "aria-label": t.exportAs(format),
        onclick,
      };
      return h("button", attributes, icon("download"), format);
    }),
  );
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
