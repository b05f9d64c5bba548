// A restaurant as the page shows it, and the reasons for its rank in the page's language.

import { t } from "../common/language.js";
import { number } from "../common/numbers.js";

export function toPlace(hit) {
  const { name, area, categories, genre, description, budget, url } = hit._source;
  return {
    id: hit._id,
    name,
    area,
    description,
    url,
    categories: categories?.length ? categories : [genre].filter(Boolean),
    budget,
    budgetText: budget ? (hit.budget_text ?? number(budget)) : null,
    percentile: hit.budget_percentile,
    score: hit._score,
    reasons: (hit.reason_details ?? []).map((detail, place) => ({
      kind: detail.kind,
      text: sentence(detail) ?? hit.reasons[place],
    })),
  };
}

function sentence({ kind, values, like_examples: isLikeExamples }) {
  const text = t.reasons[kind]?.replace("{}", () => values.join(t.comma));
  return text && isLikeExamples ? t.likeExamples(text) : text;
}

/** `rankings` are [method, places] pairs. */
export function toTable(rankings) {
  const rows = rankings.flatMap(([method, places]) =>
    places.map(({ id, name, area, categories, budget, score, reasons }, place) => {
      const why = reasons.map((reason) => reason.text).join("; ");
      return [method, place + 1, id, name, area, categories.join("; "), budget, score, why];
    }),
  );
  return [["method", "rank", "id", "name", "area", "categories", "budget", "score", "reasons"], ...rows];
}
