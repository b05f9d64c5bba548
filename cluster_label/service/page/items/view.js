// Ranking by example in one index.

import { get, post, Resource } from "../common/api.js";
import { toggle } from "../common/controls.js";
import { fill, h, useStyles } from "../common/dom.js";
import { exportButtons } from "../common/export.js";
import { failure, loading, notice, statusLine } from "../common/notices.js";
import { navigate, param, params } from "../common/url.js";
import { rankingColumn } from "./cards.js";
import { clearExamples, examplePicker } from "./examples.js";
import { numberFigure } from "./figure.js";
import { toItem, toTable } from "./item.js";
import { clearLimits, limits } from "./limits.js";
import { menu } from "./menu.js";
import { t } from "./messages.js";

await useStyles(import.meta.url, "items.css", "limits.css", "figure.css", "cards.css");

const PAGE = 10;
const MOST_RESULTS = 100;
const PLAIN_METHOD = "nns";
const MOST_SPECIALITIES = 4;

export function itemsView(index) {
  const overview = new Resource(draw);
  const element = h("div", {});
  let view;

  function draw() {
    overview.want(index, (signal) => get([index, "_areas"], {}, signal));
    const { data, error } = overview;
    if (!data) return fill(element, error ? failure(overview, t.chooseAnotherIndex) : loading());
    if (!data.areas.length) return fill(element, notice(t.emptyIndex, h("p", {}, t.chooseAnotherIndex)));
    if (!view) fill(element, (view = rankingView(index, data)).element);
    view.draw();
  }

  return { element, draw };
}

function rankingView(index, { schema, areas }) {
  const names = areas.map((area) => area.name);
  const known = new Map();
  const unseenExamples = new Resource(draw);
  const rankings = new Resource(draw);
  let firstExampleArea; // stands in for `from`, and stays when that example is removed
  let from, to;

  // Both areas go into the URL, so that choosing one never moves the other.
  const fromMenu = menu("from", step(1, t.areaSteps.from), (name) => navigate({ from: name, to, q: "" }));
  const toMenu = menu("to", step(3, t.areaSteps.to), (name) => navigate({ from, to: name, size: null }));
  const specialities = h("p", { class: "muted" });
  // Restaurants always have the field `budget`, but a file may give none.
  const filled = {
    ...schema,
    numbers: schema.numbers.filter((field) => areas.some((area) => area.numbers[field])),
  };
  const picker = examplePicker(index, filled, known, draw, toMenu.focus);
  const narrowing = limits(index, filled);
  const figure = numberFigure(filled, areas);
  const status = statusLine();
  const tools = h("div", { class: "row" });
  const ranked = h("div", { tabindex: -1 });
  const element = h(
    "div",
    { class: "ranking-layout" },
    h(
      "div",
      { class: "panel chooser" },
      h("div", { class: "row" }, fromMenu.element),
      step(2, t.tickItems),
      picker.element,
    ),
    h(
      "div",
      { class: "outcome" },
      h("div", { class: "row" }, toMenu.element, specialities),
      narrowing.element,
      figure.element,
      h("div", { class: "row summary" }, status.element, tools),
      ranked,
    ),
  );

  function draw() {
    if (param("index") !== index) return; // a late answer, after the reader has left
    const [like, unlike] = [params("like"), params("unlike")];
    for (const hit of unseenExamples.data?.hits.hits ?? []) known.set(hit._id, toItem(schema, hit));
    const id = [...like, ...unlike].filter((example) => !known.has(example));
    unseenExamples.want(id.length ? id : null, (signal) => get([index, "_items"], { id }, signal));

    firstExampleArea ??= known.get(like[0])?.area;
    from = areaCalled(param("from")) || firstExampleArea || names[0];
    to = areaCalled(param("to")) || (names.find((name) => name !== from) ?? from);
    const size = Number(param("size")) || PAGE;
    const request = { like, unlike, to, size, filter: params("filter"), skip_missing: true };
    const compares = Boolean(param("compare"));
    rankings.want(like.length ? [request, compares] : null, (signal) =>
      rank(index, schema, request, compares, signal),
    );

    const choices = (chosen) => [...new Set([...names, chosen])].map((name) => [name, name]);
    fromMenu.show(choices(from), from);
    toMenu.show(choices(to), to);
    const common = areas.find((area) => area.name === to)?.specialities.slice(0, MOST_SPECIALITIES) ?? [];
    fill(specialities, common.length > 0 && t.commonHere(common.join(t.comma)));
    picker.draw(from);
    narrowing.draw(to);
    const seen = (ids) => ids.flatMap((example) => known.get(example) ?? []);
    const groups = rankings.data ?? { like: seen(like), unlike: seen(unlike), ours: [] };
    figure.draw(from, rankings.data?.answers[0].to ?? to, { ...groups, plain: groups.plain ?? [] });
    drawRankings(compares, size);
  }

  /** A link may spell an area in another case or width. */
  function areaCalled(typed) {
    const folded = (name) => name.normalize("NFKC").toLowerCase();
    return names.find((name) => folded(name) === folded(typed)) ?? typed;
  }

  function drawRankings(compares, size) {
    const { data, error, isLoading } = rankings;
    const [answer] = data?.answers ?? [];
    const total = answer?.hits.total.value;
    const compare = toggle("compare", t.comparePlain, compares, (on) => navigate({ compare: Number(on) }));
    fill(tools, params("like").length > 0 && compare, data && exportsOf(index, schema, data));
    status.say(isLoading ? t.loading : total ? t.rankingSummary(answer.to, data.ours.length, total) : "");
    ranked.setAttribute("aria-busy", isLoading);

    const isLimited = params("filter").length > 0;
    const loosen = isLimited && h("button", { class: "button", onclick: clearLimits }, t.clearLimits);
    const advice = isLimited ? t.changeLimits : t.changeExamples;
    if (error) {
      const clear = h("button", { class: "button", onclick: clearExamples }, t.clearExamples);
      return fill(
        ranked,
        failure(rankings, advice, error.status < 500 && error.status > 0 && [loosen, clear]),
      );
    }
    if (!data) return fill(ranked, !isLoading && notice(t.noExamples, h("p", {}, t.noExamplesAdvice)));
    if (!total)
      return fill(
        ranked,
        notice(isLimited ? t.nothingWithinLimits : t.nothingToRank, h("p", {}, advice), loosen),
      );
    const onclick = () => navigate({ size: size + PAGE }, { replace: true });
    fill(
      ranked,
      answer.notes.map((note) => h("p", { class: "warning" }, note)),
      h(
        "div",
        { class: "rankings" },
        rankingColumn(schema, "ours", data.ours, data.plain),
        data.plain && rankingColumn(schema, "plain", data.plain, data.ours),
      ),
      size < Math.min(total, MOST_RESULTS) &&
        h(
          "button",
          { class: "button more", "data-key": "more", onclick },
          t.showMore(Math.min(PAGE, total - size)),
        ),
    );
  }

  return { element, draw };
}

/** Both rankings arrive together, so the two columns always answer the same examples. */
async function rank(index, schema, request, compares, signal) {
  const methods = compares ? ["default", PLAIN_METHOD] : ["default"];
  const answers = await Promise.all(
    methods.map((method) => post([index, "_rank_by_example"], { ...request, method }, signal)),
  );
  const items = (hits) => hits.map((hit) => toItem(schema, hit));
  const [ours, plain] = answers.map((answer) => items(answer.hits.hits));
  return { answers, ours, plain, like: items(answers[0].like), unlike: items(answers[0].unlike) };
}

function exportsOf(index, schema, { answers, ours, plain }) {
  const table = () =>
    toTable(
      schema,
      answers.map(({ method }, at) => [method, [ours, plain][at]]),
    );
  return exportButtons(`${index}-${answers[0].to}`, table, { rankings: answers });
}

function step(number, title) {
  return h("h2", { class: "step" }, h("span", { class: "step-number", "aria-hidden": true }, number), title);
}
