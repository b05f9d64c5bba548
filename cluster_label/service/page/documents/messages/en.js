import { number, percent } from "../../common/numbers.js";

const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;

export default {
  searchDocuments: "Search the documents",
  searchPlaceholder: "Search, in Japanese or English",
  welcome: "Search, and see the results by topic",
  welcomeAdvice:
    "Type a word above. The hits are grouped into facets, each with a label that you can search within.",
  tryThese: "Try:",
  syntax: [
    ["kyoto temple", "Both words"],
    ['"world heritage"', "The exact phrase"],
    ["virus -computer", "Without a word"],
  ],
  noMatches: "No documents match",
  noMatchesAdvice: "Try fewer or more general words, or check the spelling.",
  searchEverything: "Search the whole index",
  noTextFields: "This index has no text to search",
  titleField: "Title field",
  bodyField: "Body field",
  method: "Method",
  methods: { default: "Default", paper: "The paper’s" },
  hitsToGroup: "Group",
  topHits: (count) => `Top ${number(count)}`,
  summary: (total, hits, facets) =>
    `${counted(total, "match", "matches")}${total > hits ? `, the top ${number(hits)}` : ""}` +
    (facets ? ` in ${counted(facets, "facet")}` : ""),
  breadcrumbs: "Breadcrumbs",
  allDocuments: "All documents",
  facets: "Facets",
  treemap: "Treemap of the facets",
  hits: "Hits",
  allHits: "All hits",
  hitCount: (count) => counted(count, "hit"),
  facetWithCount: (label, count) => `${label}, ${counted(count, "hit")}`,
  moreFacets: (count) => `Show ${counted(count, "more facet")}`,
  fewerFacets: "Show fewer facets",
  ungrouped: "Other hits",
  ungroupedMeans: "These hits fit none of the facets.",
  allMatches: (total) => (total === 1 ? "The 1 match" : `All ${number(total)} matches`),
  showRatios: "Show concordance ratios",
  concordance: "Concordance ratio",
  concordanceMeans: (ratio, total) =>
    `A search for your words and this label finds ${percent(ratio)} of this facet, and ${counted(total, "document")} in the whole index.`,
  runnersUp: "Runners-up",
  fullText: "Show full text",
  lessText: "Show less",
};
