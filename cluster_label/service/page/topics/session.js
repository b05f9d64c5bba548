// The file, the choices and the topics. They live in this tab alone: the server keeps nothing.

import { ApiError, send } from "../common/api.js";
import { download } from "../common/export.js";
import { language } from "../common/language.js";
import { t } from "./messages.js";

const MAX_FILE_BYTES = 20_000_000;
const UTF8 = new TextDecoder("utf-8", { fatal: true });
const TIMEOUT_MS = 900_000;

export class Session {
  file = null; // {name, content in Base64}
  columns = [];
  question = "";
  by = [];
  clusters = null;
  skipBad = false;
  result = null;
  toml = null; // it outlives the file, so that the next month's can take the same topics
  earlier = []; // topics files, for undo
  isUnsaved = false;
  task = null; // {text, share, controller}
  error = null;
  retry = null;
  #propose = false;
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
  }

  open(file) {
    return this.#run(t.reading, async (signal) => {
      if (file.size > MAX_FILE_BYTES) throw new ApiError(413, { reason: t.tooLarge });
      const upload = { name: file.name, content: await base64(file) };
      const { columns } = await (await call(["columns"], upload, signal)).json();
      const has = (name) => columns.some((column) => column.name === name);
      const likeliest = columns.find((column) => column.role === "body") ?? columns[0];
      const question = has(this.question) ? this.question : likeliest.name;
      const by = this.by.filter(has);
      Object.assign(this, { file: upload, columns, question, by, result: null, skipBad: false });
    });
  }

  /** Another question has other topics, but another segment only changes the tables. */
  choose(choices) {
    Object.assign(this, choices);
    if ("question" in choices) this.result = null;
    if ("by" in choices && this.result?.clusters.length) return this.#count({ topics: this.toml });
    this.#onChange();
  }

  find() {
    return this.#count({ clusters: this.clusters, propose: false });
  }

  apply(topics = this.toml) {
    return this.#count({ topics, propose: true });
  }

  async applyFile(file) {
    let topics;
    const read = async () => {
      topics = await file
        .arrayBuffer()
        .then((bytes) => UTF8.decode(bytes))
        .catch(() => null);
      if (topics === null) throw new ApiError(400, { reason: t.notUtf8 });
    };
    if (await this.#run(t.reading, read)) await this.apply(topics);
  }

  async edit(...edits) {
    if (await this.#count({ topics: this.toml, edits })) this.isUnsaved = true;
  }

  undo() {
    return this.#count({ topics: this.earlier.at(-1) }, { isUndo: true });
  }

  saveTopics() {
    download(`${this.#stem}-topics.toml`, new Blob([this.toml], { type: "application/toml" }));
    this.isUnsaved = false;
  }

  /** `kind` is "report" or "workbook". */
  save(kind, suffix) {
    return this.#run(t.writing, async (signal) => {
      const answer = await call([kind], this.#job({ topics: this.toml }), signal);
      download(`${this.#stem}-${kind}.${suffix}`, await answer.blob());
    });
  }

  stop() {
    this.task?.controller.abort();
    this.task = null;
    this.#onChange();
  }

  get #stem() {
    return this.file.name.replace(/\.[^.]*$/, "");
  }

  #job(more) {
    const { question, skipBad } = this;
    const by = [...new Set(this.by.filter(Boolean))];
    return { ...this.file, question, by, language, skip_bad: skipBad, propose: this.#propose, ...more };
  }

  #count(more, { isUndo = false } = {}) {
    return this.#run(t.working, async (signal, task) => {
      const job = this.#job(more);
      for await (const line of linesOf(await call([], job, signal))) {
        if (line.error) throw new ApiError(line.status, line.error);
        if (line.result) return this.#take(line.result, job, isUndo);
        task.share = line.progress;
        this.#onChange();
      }
      throw new ApiError(0);
    });
  }

  #take(result, job, isUndo) {
    if (isUndo) this.earlier.pop();
    else if (this.toml && (job.edits || job.topics !== this.toml)) this.earlier.push(this.toml);
    this.result = result;
    this.#propose = job.propose;
    if (result.clusters.length) this.toml = result.toml;
  }

  /** Whether the work succeeded. A failure leaves all as it was. */
  async #run(text, work) {
    this.task?.controller.abort();
    const task = { text, share: null, controller: new AbortController() };
    const { signal } = task.controller;
    Object.assign(this, { task, error: null, retry: () => this.#run(text, work) });
    this.#onChange();
    const error = await work(signal, task).then(
      () => null,
      (cause) => cause,
    );
    if (signal.aborted) return false;
    Object.assign(this, { task: null, error });
    this.#onChange();
    return !error;
  }
}

function call(route, body, signal) {
  const request = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  };
  return send(["_topics", ...route], request, { signal, timeout: TIMEOUT_MS });
}

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let begun = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = part.value.split("\n");
    lines[0] = begun + lines[0];
    begun = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
