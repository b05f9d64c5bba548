// The topics of a file: drop it, choose the question, read and correct the topics, and download.

import { select } from "../common/controls.js";
import { fill, h, langOf, useStyles, whenChanged } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { foreignText, notice } from "../common/notices.js";
import { number } from "../common/numbers.js";
import { topicBrowser } from "./browser.js";
import { t } from "./messages.js";
import { Session } from "./session.js";
import { segmentTable } from "./tables.js";

await useStyles(import.meta.url, "topics.css");

const TOPIC_COUNTS = [5, 8, 10, 12, 15, 20, 30, 50];
const TABLES = ".csv,.tsv,.txt,.xlsx,.xls,.json,.jsonl,.gz";
let view = null; // kept, so that a look at another view loses no work

export function topicsView() {
  return (view ??= newView());
}

function newView() {
  const session = new Session(draw);
  const parts = () => h("div", { tabindex: -1 });
  const [setup, state, results] = [parts(), parts(), parts()];
  const [setupChanged, stateChanged, resultsChanged] = [whenChanged(), whenChanged(), whenChanged()];
  const browser = topicBrowser(session);
  const bar = h("progress", { "aria-label": t.working });
  const element = h("div", { class: "topics-view" }, setup, state, results);

  // On the whole window, since a browser would leave the page for a file that is dropped beside the mark.
  addEventListener("dragover", (event) => element.isConnected && event.preventDefault());
  addEventListener("drop", (event) => {
    const [file] = event.dataTransfer.files;
    if (!element.isConnected || !file) return;
    event.preventDefault();
    if (session.file && file.name.endsWith(".toml")) session.applyFile(file);
    else session.open(file);
  });
  addEventListener("beforeunload", (event) => session.isUnsaved && event.preventDefault());

  function draw() {
    const { file, question, by, result, task, error, toml } = session;
    setupChanged([file ?? "none", question, by, result, toml], () =>
      fill(setup, file ? choices(session) : dropZone(session)),
    );
    stateChanged([task, error], () => fill(state, task && working(session, bar), error && failure(session)));
    if (task?.share) bar.value = task.share;
    else bar.removeAttribute("value");
    resultsChanged([result], () => fill(results, result && outcome(session, browser)));
    results.setAttribute("aria-busy", Boolean(task));
    results.inert = Boolean(task);
  }
  return { element, draw };
}

function fileButton(label, accept, onFile, style = "button") {
  const onchange = ({ target }) => {
    if (target.files[0]) onFile(target.files[0]);
    target.value = ""; // so that the same file, corrected, can be chosen again
  };
  const input = h("input", { type: "file", class: "unseen", accept, onchange, "data-key": label });
  return h("label", { class: `${style} file-button` }, input, label);
}

function dropZone(session) {
  return h(
    "div",
    { class: "drop-zone" },
    notice(
      t.dropTitle,
      h("p", {}, t.dropAdvice),
      fileButton(t.chooseFile, TABLES, (file) => session.open(file), "button primary"),
      h("p", { class: "muted" }, t.dropLimit),
    ),
  );
}

function choices(session) {
  const { columns, question, by, result } = session;
  const chosen = columns.find((column) => column.name === question);
  const questions = columns.map(({ name, filled }) => [name, `${name} (${t.filled(number(filled))})`]);
  const segments = [["", t.noSegment], ...columns.filter(isSegment).map(({ name }) => [name, name])];
  const counts = [["", t.automatic], ...TOPIC_COUNTS.map((count) => [String(count), count])];
  const compare = (at, label) =>
    select(`by-${at}`, label, segments, by[at] ?? "", (name) =>
      session.choose({ by: Object.assign([...by], { [at]: name }).filter(Boolean) }),
    );
  const button = (key, label, onclick, isPrimary) =>
    h("button", { class: isPrimary ? "button primary" : "button", "data-key": key, onclick }, label);
  return h(
    "div",
    { class: "panel topics-setup" },
    h(
      "div",
      { class: "row spread" },
      h("h2", {}, session.file.name),
      fileButton(t.anotherFile, TABLES, (file) => session.open(file), "quiet-button"),
    ),
    h(
      "div",
      { class: "row fields" },
      select("question", t.question, questions, question, (name) => session.choose({ question: name })),
      compare(0, t.compareBy),
      by.length > 0 && compare(1, t.andBy),
      select("clusters", t.topicCount, counts, String(session.clusters ?? ""), (count) =>
        session.choose({ clusters: Number(count) || null }),
      ),
    ),
    !result && h("p", { class: "muted", lang: langOf(chosen.examples.join()) }, chosen.examples.join(" / ")),
    h(
      "div",
      { class: "row" },
      button("find", result ? t.findAnew : t.findTopics, () => session.find(), !result),
      !result && session.toml && button("apply", t.applyCurrent, () => session.apply()),
      fileButton(t.applySaved, ".toml,.txt", (file) => session.applyFile(file)),
    ),
  );
}

/** Not a column of free text or ids, where nearly every row has a value of its own. */
function isSegment({ filled, distinct, kind, role }) {
  const isFew = distinct <= 10 || (distinct < 1000 && distinct <= filled / 2);
  return filled > 0 && role !== "id" && (kind !== "keyword" || isFew);
}

function working(session, bar) {
  return h(
    "div",
    { class: "row topics-progress" },
    h("span", { role: "status" }, session.task.text),
    bar,
    h("button", { class: "quiet-button", onclick: () => session.stop() }, t.stop),
  );
}

const told = (message) =>
  [t.tooLarge, t.notUtf8].includes(message) ? message : foreignText(message, t.technicalDetails);

function failure(session) {
  const { message, status } = session.error;
  const skip = () => {
    session.skipBad = true;
    session.retry();
  };
  return h(
    "div",
    { class: "warning topics-failure", role: "alert" },
    h("strong", {}, t.failed),
    h("div", {}, status && message ? told(message) : t.failures.unreachable.advice),
    message.includes("skip_bad") && h("button", { class: "button", onclick: skip }, t.skipBad),
    !(status < 429 && status > 0) && h("button", { class: "button", onclick: session.retry }, t.tryAgain),
  );
}

function outcome(session, browser) {
  const { clusters, counts, notes, segments } = session.result;
  const undo =
    session.earlier.length > 0 &&
    h("button", { class: "quiet-button", "data-key": "undo", onclick: () => session.undo() }, t.undo);
  if (!clusters.length)
    return notice(t.noTopics, h("p", {}, counts.answers ? t.tooUnlike : t.noAnswers), undo);
  const figures = Object.fromEntries(Object.entries(counts).map(([key, count]) => [key, number(count)]));
  const save = (label, onclick) =>
    h("button", { class: "button", "data-key": label, onclick }, icon("download"), label);
  return [
    h(
      "div",
      { class: "row summary" },
      h("p", { class: "status", role: "status" }, t.summary(clusters.length, figures)),
      h(
        "div",
        { class: "row" },
        undo,
        save(t.downloadReport, () => session.save("report", "html")),
        save(t.downloadWorkbook, () => session.save("workbook", "xlsx")),
        save(t.downloadTopics, () => session.saveTopics()),
      ),
    ),
    notes.map((note) => h("div", { class: "warning" }, told(note))),
    browser(session.result),
    segments.map((table) => segmentTable(table, session.result)),
  ];
}
