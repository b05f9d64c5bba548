// From the answer of _facets to what the page shows and exports.

import { t } from "./messages.js";
import { finder } from "./highlight.js";

const HUES = [215, 165, 38, 345, 265, 95, 190, 18, 300, 58];
const MOST_FIELDS = 4;
const LONGEST_FIELD = 40;

export function toResults(answer, request) {
  const facets = answer.clusters.filter((cluster) => cluster.documents?.length).map(toFacet);
  const facetOf = new Map(facets.flatMap((facet) => facet.ids.map((id) => [id, facet])));
  const textFields = [request.title_field ?? "title", request.body_field ?? "body"];
  const hits = answer.hits.hits.map(({ _id: id, _source: source = {} }, place) => {
    const [title, body] = textFields.map((field) => (field ? textsAt(source, field).join("\n").trim() : ""));
    const fields = shortFields(source, [...textFields, "url"]);
    return { id, rank: place + 1, title, body, url: source.url, fields, facet: facetOf.get(id) };
  });
  return {
    answer,
    request,
    facets,
    hits,
    total: answer.hits.total.value,
    queryFinder: finder(answer.sought),
  };
}

function toFacet(cluster, place) {
  const ids = cluster.documents;
  if (cluster.other_topics) return { key: "ungrouped", label: t.ungrouped, ids, isUngrouped: true };
  const { label, concordance, total, runners_up: runnersUp } = cluster;
  const hue = HUES[place % HUES.length];
  return { key: `facet-${place}`, label, ids, concordance, total, runnersUp, hue, finder: finder([label]) };
}

/** The texts at a dotted path, which a source may spell as nested objects or as a name with dots. */
function textsAt(value, path) {
  if (Array.isArray(value)) return value.flatMap((item) => textsAt(item, path));
  if (value === null || typeof value !== "object") return path || value === null ? [] : [String(value)];
  return Object.entries(value)
    .filter(([name]) => path === name || path.startsWith(`${name}.`))
    .flatMap(([name, inner]) => textsAt(inner, path.slice(name.length + 1)));
}

function shortFields(source, leftOut) {
  return Object.entries(source)
    .filter(([name, value]) => !leftOut.includes(name) && typeof value !== "boolean")
    .map(([name, value]) => [name, textsAt(value, "").join(", ")])
    .filter(([, text]) => text && text.length <= LONGEST_FIELD)
    .slice(0, MOST_FIELDS);
}

export function toTable({ hits }) {
  const rows = hits.map(({ rank, id, facet, title, url, body }) => {
    return [rank, id, facet?.isUngrouped ? "" : facet?.label, facet?.concordance, title, url, body];
  });
  return [["rank", "id", "label", "concordance", "title", "url", "body"], ...rows];
}
