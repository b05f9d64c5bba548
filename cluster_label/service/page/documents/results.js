// From the answer of _facets to what the page shows.

import { joined } from "./highlight.js";
import { t } from "./messages.js";

const HUES = [215, 165, 38, 345, 265, 95, 190, 18, 300, 58];

/** Hits are told apart by position, since the indices behind an alias may share ids. */
export function toResults(answer, request) {
  const facets = answer.clusters.filter((cluster) => cluster.positions?.length).map(toFacet);
  const facetAt = new Map(facets.flatMap((facet) => facet.positions.map((position) => [position, facet])));
  const textFields = [request.title_field ?? "title", request.body_field ?? "body"];
  const hits = answer.hits.hits.map((found, place) => {
    const position = (request.from ?? 0) + place;
    const values = leaves(found._source ?? {});
    // A sub-field such as body.ja has its text in its parent.
    const [titleName, bodyName] = textFields.map((field) =>
      values.has(field) ? field : field.replace(/\.[^.]*$/, ""),
    );
    const textOf = (name) => values.get(name)?.join("\n").trim();
    return {
      found,
      id: found._id,
      rank: position + 1,
      title: textOf(titleName),
      body: textOf(bodyName),
      markedTitle: joined(found.highlight?.title),
      markedBody: joined(found.highlight?.body),
      url: textOf("url"),
      fields: new Map([...values].filter(([name]) => name !== titleName && name !== bodyName)),
      // Positions count the best matches, which a sorted page does not follow.
      facet: request.sort ? undefined : facetAt.get(position),
    };
  });
  return { answer, request, facets, hits, total: answer.hits.total.value, clustered: answer.clustered };
}

function toFacet(cluster, place) {
  const { label, positions, concordance, total, narrows, runners_up: runnersUp } = cluster;
  const common = { cluster, positions, size: positions.length };
  if (cluster.other_topics) return { ...common, key: "ungrouped", label: t.ungrouped, isUngrouped: true };
  const hue = HUES[place % HUES.length];
  return { ...common, key: `facet-${place}`, label, concordance, total, narrows, runnersUp, hue };
}

/** Every value by its dotted path: {a: [{b: 1}, {b: 2}]} gives "a.b" → [1, 2]. */
function leaves(value, path = "", found = new Map()) {
  if (Array.isArray(value)) for (const item of value) leaves(item, path, found);
  else if (value && typeof value === "object") {
    for (const [name, inner] of Object.entries(value)) leaves(inner, path ? `${path}.${name}` : name, found);
  } else if (value !== null && value !== "") {
    if (!found.has(path)) found.set(path, []);
    found.get(path).push(value);
  }
  return found;
}

/** The hits of a facet, sorted as the engine would: by the least or greatest value, and without one last. */
export function membersOf({ hits }, facet, sort) {
  const members = facet.positions.map((position) => hits[position]);
  const [, field, direction] = /^(.+):(asc|desc)$/.exec(sort) ?? [];
  if (!field) return members;
  const sign = direction === "asc" ? 1 : -1;
  const compare = (a, b) => sign * ((a > b) - (a < b));
  const keyOf = (hit) => hit.fields.get(field)?.toSorted(compare)[0];
  const known = members.filter((hit) => keyOf(hit) !== undefined);
  return [
    ...known.sort((a, b) => compare(keyOf(a), keyOf(b))),
    ...members.filter((hit) => keyOf(hit) === undefined),
  ];
}
