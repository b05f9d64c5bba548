// Ranking by example in one index.

import { get, post, Resource } from "../common/api.js";
import { select, toggle } from "../common/controls.js";
import { fill, h, whenChanged } from "../common/dom.js";
import { exportButtons } from "../common/export.js";
import { t } from "../common/language.js";
import { failure, loading, notice, statusLine } from "../common/notices.js";
import { navigate, param, params } from "../common/url.js";
import { budgetFigure } from "./budget-figure.js";
import { rankingColumn } from "./cards.js";
import { clearExamples, examplePicker } from "./examples.js";
import { toPlace, toTable } from "./places.js";

const PAGE = 10;
const MOST_RESULTS = 100;
const PLAIN_METHOD = "nns";

export function restaurantsView(index) {
  const known = new Map();
  const areas = new Resource(draw);
  const unseenExamples = new Resource(draw);
  const rankings = new Resource(draw);

  let firstExampleArea; // stands in for `from`, and stays when that example is removed
  const ifAreasChanged = whenChanged();

  const picker = examplePicker(index, known, draw, () => toStep.querySelector("select").focus());
  const figure = budgetFigure();
  const status = statusLine();
  const [fromStep, toStep, tools] = [0, 1, 2].map(() => h("div", { class: "row" }));
  const ranked = h("div", { tabindex: -1 });
  const layout = h(
    "div",
    { class: "ranking-layout" },
    h(
      "div",
      { class: "panel chooser" },
      fromStep,
      h("h2", { class: "step" }, stepNumber(2), t.tickPlaces),
      picker.element,
    ),
    h(
      "div",
      { class: "outcome" },
      toStep,
      figure.element,
      h("div", { class: "row summary" }, status.element, tools),
      ranked,
    ),
  );
  const element = h("div", {});

  function draw() {
    areas.want(index, (signal) => get([index, "_areas"], {}, signal));
    if (!areas.data) return fill(element, areas.error ? failure(areas, t.chooseAnotherIndex) : loading());
    if (!areas.data.areas.length)
      return fill(element, notice(t.emptyIndex, h("p", {}, t.chooseAnotherIndex)));
    if (!layout.parentNode) fill(element, layout);

    const [like, unlike] = [params("like"), params("unlike")];
    for (const hit of unseenExamples.data?.hits.hits ?? []) known.set(hit._id, toPlace(hit));
    const id = [...like, ...unlike].filter((example) => !known.has(example));
    unseenExamples.want(id.length ? id : null, (signal) => get([index, "_restaurants"], { id }, signal));

    const all = areas.data.areas;
    const names = all.map((area) => area.name);
    firstExampleArea ??= known.get(like[0])?.area;
    const from = param("from") || firstExampleArea || names[0];
    const to = param("to") || (names.find((name) => name !== from) ?? from);
    const size = Number(param("size")) || PAGE;
    const request = { like, unlike, to, size };
    const compares = Boolean(param("compare"));
    rankings.want(like.length ? [request, compares] : null, (signal) =>
      rank(index, request, compares, signal),
    );

    ifAreasChanged([from, to], () => {
      // Both areas go into the URL, so that choosing one never moves the other.
      fill(
        fromStep,
        areaSelect(1, "from", names, from, (name) => navigate({ from: name, to, q: "" })),
      );
      fill(
        toStep,
        areaSelect(3, "to", names, to, (name) => navigate({ from, to: name, size: null })),
        specialities(all, to),
      );
    });
    picker.draw(from);
    const { ours = [], plain = [] } = rankings.data ?? {};
    const [liked, disliked] = [like, unlike].map((ids) =>
      ids.map((example) => known.get(example)).filter(Boolean),
    );
    // The service also takes other spellings of an area than its own.
    const target = names.includes(to) ? to : rankings.data?.answers[0].to;
    figure.draw(all, from, target, { like: liked, unlike: disliked, ours, plain });
    drawRankings(compares, size);
  }

  function drawRankings(compares, size) {
    const { data, error, isLoading } = rankings;
    const [answer] = data?.answers ?? [];
    const total = answer?.hits.total.value;
    const compare = toggle("compare", t.comparePlain, compares, (on) => navigate({ compare: Number(on) }));
    fill(tools, params("like").length > 0 && compare, data && exportsOf(index, data));
    status.say(isLoading ? t.loading : data ? t.rankingSummary(answer.to, data.ours.length, total) : "");
    ranked.setAttribute("aria-busy", isLoading);

    if (error) {
      const clear = h("button", { class: "button", onclick: clearExamples }, t.clearExamples);
      return fill(
        ranked,
        failure(rankings, t.changeExamples, error.status < 500 && error.status > 0 && clear),
      );
    }
    if (!data) return fill(ranked, !isLoading && notice(t.noExamples, h("p", {}, t.noExamplesAdvice)));
    if (!total) return fill(ranked, notice(t.nothingToRank, h("p", {}, t.changeExamples)));
    const onclick = () => navigate({ size: size + PAGE }, { replace: true });
    fill(
      ranked,
      answer.notes.map((note) => h("p", { class: "warning", lang: "en" }, note)),
      h(
        "div",
        { class: "rankings" },
        rankingColumn("ours", data.ours, data.plain),
        data.plain && rankingColumn("plain", data.plain, data.ours),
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
async function rank(index, request, compares, signal) {
  const methods = compares ? ["default", PLAIN_METHOD] : ["default"];
  const answers = await Promise.all(
    methods.map((method) => post([index, "_rank_by_example"], { ...request, method }, signal)),
  );
  const [ours, plain] = answers.map((answer) => answer.hits.hits.map(toPlace));
  return { answers, ours, plain };
}

function exportsOf(index, { answers }) {
  const table = () => toTable(answers.map(({ method, hits }) => [method, hits.hits.map(toPlace)]));
  return exportButtons(`${index}-${answers[0].to}`, table, { rankings: answers });
}

function stepNumber(step) {
  return h("span", { class: "step-number", "aria-hidden": true }, step);
}

function areaSelect(step, key, names, value, onChoice) {
  const choices = [...new Set([...names, value])].map((name) => [name, name]);
  const label = h("h2", { class: "step" }, stepNumber(step), t.areaSteps[key]);
  return select(key, label, choices, value, onChoice);
}

function specialities(areas, name) {
  const known = areas.find((area) => area.name === name)?.specialities.slice(0, 4) ?? [];
  return known.length > 0 && h("p", { class: "muted" }, t.knownFor(known.join(t.comma)));
}
