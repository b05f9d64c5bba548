// Chooses the index, and shows the view for its kind.

import { get, Resource } from "./common/api.js";
import { fill, h } from "./common/dom.js";
import { language, t } from "./common/language.js";
import { masthead } from "./common/masthead.js";
import { failure, loading, notice } from "./common/notices.js";
import { hrefWith, navigate, onNavigation, param } from "./common/url.js";
import { documentsView } from "./documents/view.js";
import { itemsView } from "./items/view.js";

const main = document.querySelector("main");
const drawMasthead = masthead(document.querySelector("header"));
const listing = new Resource(draw);
const unlisted = new Resource(draw);
const topics = new Resource(draw);
const TOPICS = Symbol("the name of no index");
let view = null;

function draw() {
  if (param("view") === "topics") return drawTopics();
  listing.want("all", (signal) => get(["_indices"], {}, signal));
  const indices = listing.data?.indices ?? [];
  const name = param("index");
  drawMasthead(indices, name);
  document.title = [param("q"), name, "cluster-label"].filter(Boolean).join(" · ");

  if (view?.name === name) return view.draw();
  view = null;
  if (listing.isLoading) return fill(main, loading());
  if (listing.error?.status === 401) return fill(main, failure(listing));
  if (!name) {
    if (indices.length) return navigate({ index: indices[0].name }, { replace: true });
    return fill(main, listing.error ? failure(listing) : noIndices());
  }

  let kind = indices.find((index) => index.name === name)?.kind;
  if (!kind) {
    unlisted.want(name, (signal) => kindOf(name, signal));
    if (unlisted.isLoading) return fill(main, loading());
    if (unlisted.error) return fill(main, failure(unlisted, t.chooseAnotherIndex));
    kind = unlisted.data;
  }
  view = { name, ...(["restaurants", "items"].includes(kind) ? itemsView(name) : documentsView(name, kind)) };
  fill(main, view.element);
  view.draw();
}

/** It asks nothing of the engine, which may not even be installed. */
function drawTopics() {
  drawMasthead([], "");
  document.title = `${t.topicsView} · cluster-label`;
  if (view?.name === TOPICS) return view.draw();
  topics.want("module", () => import("./topics/view.js"));
  if (!topics.data) return fill(main, topics.error ? failure(topics) : loading());
  view = { name: TOPICS, ...topics.data.topicsView() };
  fill(main, view.element);
  view.draw();
}

/** For an index that the caller may search but not list, or may see only after signing in. */
async function kindOf(name, signal) {
  const probes = { documents: ["_facets", { hits: 1 }], items: ["_areas", {}] };
  for (const [kind, [route, params]] of Object.entries(probes)) {
    try {
      await get([name, route], params, signal);
      return kind;
    } catch (error) {
      if (![400, 409].includes(error.status)) throw error;
    }
  }
  return "foreign";
}

function noIndices() {
  const commands = "cluster-label demo\ncluster-label index FILE --index NAME";
  return notice(
    t.noIndices,
    h("p", {}, t.noIndicesAdvice),
    h("pre", {}, commands),
    h("button", { class: "button", onclick: () => listing.retry() }, t.lookAgain),
    h("p", {}, t.topicsAdvice),
    h("a", { class: "button primary", href: hrefWith({ view: "topics" }, { fresh: true }) }, t.topicsView),
  );
}

document.documentElement.lang = language;
onNavigation(draw);
draw();
