// What is exported: the chosen facet, or else as many of the first matches as were grouped.

import { exportButtons } from "../common/export.js";
import { chosenFacet } from "./facets.js";
import { plain } from "./highlight.js";
import { t } from "./messages.js";
import { membersOf } from "./results.js";

const FIRST_COLUMNS = ["rank", "id", "label", "concordance", "title", "url", "body"];

/** `load(parameters)` gives the results of the present search. */
export function hitExports(index, { request, clustered, total }, chosen, load) {
  const { q, within, filter, sort, body_field: isForeign } = request;

  async function wanted() {
    const order = sort && !chosen ? { sort, size: clustered } : {};
    // Another index may keep its text where only the service finds it.
    const results = await load({ ...order, fragment_size: isForeign ? "0" : null });
    const facet = chosen && chosenFacet(results.facets);
    if (chosen && !facet) throw new Error("The facet is gone.");
    return { results, facet, hits: facet ? membersOf(results, facet, sort) : results.hits };
  }

  const name = [index, q, ...within, ...filter, sort, chosen?.label];
  const scope = chosen ? t.exportFacet(chosen.size) : t.exportFirst(clustered, total);
  return exportButtons(
    name,
    async () => toTable(await wanted()),
    async () => toJson(await wanted()),
    scope,
  );
}

function toTable({ hits }) {
  const others = [...new Set(hits.flatMap((hit) => [...hit.fields.keys()]))].filter((name) => name !== "url");
  const hasIndices = new Set(hits.map((hit) => hit.found._index)).size > 1;
  const rows = hits.map(({ found, rank, id, facet, title, url, body, markedTitle, markedBody, fields }) => [
    ...[rank, id, facet?.isUngrouped ? "" : facet?.label, facet?.concordance],
    ...[title ?? plain(markedTitle), url, body ?? plain(markedBody)],
    ...others.map((name) =>
      fields.get(name)?.length > 1 ? fields.get(name).join("; ") : fields.get(name)?.[0],
    ),
    ...(hasIndices ? [found._index] : []),
  ]);
  const names = others.map((name) => (FIRST_COLUMNS.includes(name) ? `_source.${name}` : name));
  return [[...FIRST_COLUMNS, ...names, ...(hasIndices ? ["_index"] : [])], ...rows];
}

function toJson({ results: { answer }, facet, hits }) {
  if (!facet) return answer;
  const cluster = { ...facet.cluster, documents: hits.map((hit) => hit.id), positions: [...hits.keys()] };
  return { ...answer, hits: { ...answer.hits, hits: hits.map((hit) => hit.found) }, clusters: [cluster] };
}
