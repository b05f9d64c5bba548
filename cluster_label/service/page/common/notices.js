// What stands in for results: loading, nothing found, or a failure. Each says what to do next.

import { h } from "./dom.js";
import { language, t } from "./language.js";

const KINDS = {
  0: "unreachable",
  401: "signIn",
  403: "forbidden",
  404: "missing",
  413: "tooLarge",
  429: "busy",
};

export function notice(title, ...content) {
  return h("div", { class: "notice" }, h("h2", {}, title), content);
}

export function loading() {
  return h("p", { class: "loading", role: "status" }, t.loading);
}

/** `adviceIfWrong` is for a request that cannot succeed as it is. */
export function failure(resource, adviceIfWrong, ...actions) {
  const { status, message } = resource.error;
  const kind = KINDS[status] ?? (status < 500 ? "refused" : status > 500 ? "unavailable" : "fault");
  const { title, advice = adviceIfWrong, action = t.tryAgain } = t.failures[kind];
  return h(
    "div",
    { class: "notice failure", role: "alert" },
    h("h2", {}, title),
    advice && h("p", {}, advice),
    message && kind !== "signIn" && h("div", { class: "cause" }, foreignText(message, t.technicalDetails)),
    h(
      "div",
      { class: "row" },
      h("button", { class: "button", onclick: () => resource.retry() }, action),
      actions,
    ),
  );
}

/** The service speaks English. In another language: our own words for it, or else folded under `summary`. */
export function foreignText(message, summary) {
  if (language === "en") return message;
  const [pattern, say] = t.causes.find(([pattern]) => pattern.test(message)) ?? [];
  if (say) return say(...pattern.exec(message).slice(1));
  return h("details", {}, h("summary", {}, summary), h("span", { lang: "en" }, message));
}

/** A line that screen readers read out when it changes. */
export function statusLine() {
  const element = h("p", { class: "status", role: "status" });
  function say(text) {
    if (element.textContent !== text) element.textContent = text;
  }
  return { element, say };
}
