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
    ["(bus OR train) fare", "Either word"],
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
  summary: (total, hits, facets, isPartial) =>
    counted(total, ...(isPartial ? ["partial match", "partial matches"] : ["match", "matches"])) +
    (facets ? `${total > hits ? `, the top ${number(hits)}` : ""} in ${counted(facets, "facet")}` : ""),
  notices: {
    partial: () => "Few documents or none have all of your words. These are the best partial matches.",
    no_clusters: () => "There are no facets: no label would narrow these hits.",
    no_documents: () => "This index is empty.",
    narrowed_away: ({ count }) => `Without the filters and labels: ${counted(count, "match", "matches")}.`,
    excluded_away: ({ count }) => `Without the excluded words: ${counted(count, "match", "matches")}.`,
    missing_words: ({ words }) => `No document has ${words.map((word) => `“${word}”`).join(" or ")}.`,
    not_together: () => "Each word occurs, but no document has them all.",
  },
  serviceWarns: "A note on these results",
  facetGone: (label) => `These results no longer have the facet “${label}”, so all hits are shown.`,
  ungroupedGone: "Every hit now has a facet, so all are shown.",
  searchLabel: (label) => `Narrow to “${label}”`,
  indexChanged: "The index has just changed, and so have its facets",
  wordsOnly: "Search for the words alone",
  browseAll: "Browse all documents",
  sort: "Sort",
  byRelevance: "Best match",
  orders: {
    date: { desc: (name) => `${name}, newest first`, asc: (name) => `${name}, oldest first` },
    number: { asc: (name) => `${name}, lowest first`, desc: (name) => `${name}, highest first` },
    keyword: { asc: (name) => `${name}, A to Z`, desc: (name) => `${name}, Z to A` },
  },
  narrowBy: "Narrow by field",
  otherField: "Other field",
  choose: "Choose…",
  noValues: "No match has a value.",
  rarerValues: "Rarer values are not listed.",
  truths: { true: "Yes", false: "No" },
  range: (low, high, leavesOutHigh) => {
    if (!high) return `from ${low}`;
    if (leavesOutHigh) return low ? `${low} to under ${high}` : `under ${high}`;
    return low ? `${low} – ${high}` : `up to ${high}`;
  },
  rangeEnds: {
    number: { low: (name) => `Lowest ${name}`, high: (name) => `Highest ${name}` },
    date: { low: (name) => `Earliest ${name}`, high: (name) => `Latest ${name}` },
  },
  rangeHints: { number: { low: "Min", high: "Max" }, date: { low: "Y/M/D", high: "Y/M/D" } },
  apply: "Apply",
  applyRange: (name) => `Apply the range of ${name}`,
  pages: "Pages",
  pageNumber: (page) => `Page ${page}`,
  previous: "Previous",
  next: "Next",
  hitRange: (first, last, count) => `${number(first)}–${number(last)} of ${number(count)}`,
  noFurther: "(Narrow the search to see the rest.)",
  exportFacet: (count) => `This facet’s ${counted(count, "hit")}, with all fields`,
  exportFirst: (count, total) =>
    `${count < total ? "The first" : "All"} ${counted(count, "hit")}, with all fields`,
  breadcrumbs: "Breadcrumbs",
  allDocuments: "All documents",
  facets: "Facets",
  treemap: "Treemap of the facets",
  hits: "Hits",
  allHits: "All hits",
  groupedHits: (count) => counted(count, "similar hit"),
  facetWithCount: (label, count) => `${label}, ${counted(count, "hit")}`,
  moreFacets: (count) => `Show ${counted(count, "more facet")}`,
  fewerFacets: "Show fewer facets",
  ungrouped: "Other hits",
  ungroupedMeans: "These hits fit none of the facets.",
  narrowTo: (total) => `Narrow to ${counted(total, "match", "matches")} with this label`,
  showRatios: "Show concordance ratios",
  concordance: "Concordance ratio",
  countsMean: ({ size, concordance, total }, matches) =>
    `${size === 1 ? "This hit is" : `These ${number(size)} hits are`} grouped by similar wording, ` +
    `and ${percent(concordance)} of them contain the label. ` +
    (total >= matches
      ? "So does every match, so the label narrows nothing."
      : `Of all ${number(matches)} matches, ${number(total)} ${total === 1 ? "does" : "do"}.`),
  runnersUp: "Runners-up",
  fullText: "Show full text",
  allFields: "Show all fields",
  lessText: "Show less",
};
