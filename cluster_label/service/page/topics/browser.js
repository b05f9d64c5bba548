// The topics by theme and, beside them, the chosen one: its answers, and the forms that correct it.

import { meter } from "../common/controls.js";
import { fill, h, langOf } from "../common/dom.js";
import { number, percent } from "../common/numbers.js";
import { t } from "./messages.js";

const ANSWERS_AT_ONCE = 30;
const share = (value) => `${(100 * value).toFixed(1)}%`;
const userText = (tag, text, attributes = {}) => h(tag, { lang: langOf(text), ...attributes }, text);

/** Returns the function that draws a result. The choice stays from one result to the next. */
export function topicBrowser(session) {
  let chosenLabel = null;

  return (result) => {
    const rest = { label: t.inNoTopic, documents: result.ungrouped, count: result.counts.ungrouped };
    rest.share = rest.count / result.counts.answers;
    const all = [...result.clusters, ...result.proposed, rest];
    const largest = Math.max(...all.map((topic) => topic.count), 1);
    const detail = h("section", { class: "panel topic-detail", tabindex: 0 });
    const buttons = new Map(all.map((topic) => [topic, line(topic, largest, () => choose(topic, true))]));
    const group = (title, topics) => [
      title,
      h(
        "ul",
        {},
        topics.map((topic) => h("li", {}, buttons.get(topic))),
      ),
    ];

    function choose(topic, isByHand) {
      chosenLabel = topic.label;
      for (const [other, button] of buttons) button.setAttribute("aria-pressed", other === topic);
      const edit = (label, ...edits) => {
        chosenLabel = label;
        session.edit(...edits);
      };
      detail.setAttribute("aria-label", topic.label);
      fill(detail, describe(topic, result, edit));
      detail.scrollTop = 0;
      if (isByHand) detail.scrollIntoView({ block: "nearest" });
    }

    choose(
      all.find((topic) => topic.label === chosenLabel) ?? result.clusters[result.themes[0].clusters[0] - 1],
    );
    const themes = result.themes.map((theme) => {
      const topics = theme.clusters.map((id) => result.clusters[id - 1]);
      const isOwn = topics.length === 1 && topics[0].label === theme.label;
      const title = h(
        "h3",
        {},
        userText("span", theme.label),
        h("span", { class: "muted" }, share(theme.share)),
      );
      return group(!isOwn && title, topics);
    });
    const proposed = result.proposed.length > 0 && group(h("h3", {}, t.proposed), result.proposed);
    const list = h(
      "nav",
      { class: "panel topic-list", "aria-label": t.topics },
      themes,
      group(null, [rest]),
      proposed,
    );
    return h("div", { class: "topic-browser" }, list, detail);
  };
}

function line(topic, largest, onclick) {
  return h(
    "button",
    { class: "topic-line", "data-key": `topic-${topic.label}`, onclick },
    userText("span", topic.label, { class: "topic-name" }),
    topic.near_copies && h("span", { class: "topic-tag" }, t.nearCopies),
    meter(topic.count / largest),
    h("span", { class: "figure" }, number(topic.count)),
    h("span", { class: "figure muted" }, share(topic.share)),
  );
}

function describe(topic, result, edit) {
  const typical = new Set(topic.typical?.map((example) => example.id));
  const answer = (id) =>
    h(
      "li",
      {},
      typical.has(id) && h("span", { class: "topic-tag" }, t.typical),
      userText("span", result.answers[id]),
    );
  const figures = [t.topicSize(number(topic.count), share(topic.share))];
  if (topic.keywords) figures.push(t.concordance(percent(topic.concordance)));
  const adopt = () => edit(topic.label, { action: "adopt", topic: topic.label });
  const second = topic.second_documents ?? [];
  return [
    userText("h2", topic.label),
    h("p", { class: "muted" }, figures.join(" · ")),
    topic.keywords && h("p", {}, `${t.keywords}: `, userText("span", topic.keywords.join(" / "))),
    result.clusters.includes(topic) && corrections(topic, result, edit),
    result.proposed.includes(topic) && h("p", {}, h("button", { class: "button", onclick: adopt }, t.adopt)),
    growingList([...typical, ...topic.documents.filter((id) => !typical.has(id))], answer),
    second.length > 0 &&
      h("details", {}, h("summary", {}, t.asSecond(number(second.length))), growingList(second, answer)),
  ];
}

function corrections(topic, result, edit) {
  const field = (label, control) =>
    h("div", { class: "field" }, h("label", { for: control.id }, label), control);
  const input = (id, value, more) => h("input", { id, value, maxlength: 200, "data-key": id, ...more });
  const name = input("topic-name", topic.label, { required: true });
  const theme = input("topic-theme", topic.theme, { list: "topic-themes" });
  const themes = result.themes.map(({ label }) => h("option", { value: label }));
  const others = result.clusters.filter((other) => other !== topic);
  const targets = others.map(({ label }) => h("option", { value: label }, label));
  const into = h("select", { id: "topic-into", required: true }, h("option", { value: "" }), targets);
  const form = (onSubmit, ...content) => {
    const onsubmit = (event) => {
      event.preventDefault();
      onSubmit();
    };
    return h("form", { class: "row", onsubmit }, content);
  };
  const change = (action, to) => ({ action, topic: topic.label, to });

  function rename() {
    const edits = theme.value === topic.theme ? [] : [change("theme", theme.value)];
    edit(name.value.trim(), ...edits, change("rename", name.value));
  }
  return h(
    "div",
    { class: "topic-corrections" },
    form(
      rename,
      field(t.name, name),
      field(t.themeName, theme),
      h("datalist", { id: "topic-themes" }, themes),
      h("button", { class: "button" }, t.saveName),
    ),
    others.length > 0 &&
      form(
        () => edit(into.value, change("merge", into.value)),
        field(t.mergeInto, into),
        h("button", { class: "button" }, t.merge),
        h(
          "button",
          { class: "quiet-button", type: "button", onclick: () => edit(null, change("delete")) },
          t.deleteTopic,
        ),
      ),
  );
}

function growingList(ids, item) {
  const list = h("ul", { class: "topic-answers" });
  const more = h("button", { class: "button more", onclick: grow });
  function grow() {
    list.append(...ids.slice(list.children.length, list.children.length + ANSWERS_AT_ONCE).map(item));
    more.textContent = t.moreAnswers(number(ids.length - list.children.length));
    more.hidden = list.children.length === ids.length;
  }
  grow();
  return h("div", {}, list, more);
}
