import { number, wholePercent } from "../../common/numbers.js";

const counted = (count, one) => `${number(count)} ${one}${count === 1 ? "" : "s"}`;
const comparing = (more, lowest) => ({
  lowest,
  above: (share) => `${more[0].toUpperCase()}${more.slice(1)} than ${wholePercent(share)} here`,
  onAverage: (share, areas) =>
    `On average, ${more} than ${wholePercent(share)} in ` +
    (areas.length > 1 ? `their own areas (${areas.join(", ")}).` : `${areas[0]}.`),
});

export default {
  areaSteps: { from: "The area you know", to: "The area you are going to" },
  knownArea: "You know",
  targetArea: "Going to",
  commonHere: (list) => `More common here: ${list}`,
  presetFields: { budget: "budget", categories: "category" },
  tickItems: "Tick what you like or dislike",
  findItems: "Find examples",
  findPlaceholder: "Name, category or keyword",
  itemCount: (count) => `${number(count)} listed`,
  moreItems: "List more",
  skipItems: "Skip the list",
  noItems: "Nothing matches. Try another word or area.",
  sortBy: "Sort",
  orders: {
    none: "Best match",
    desc: (field) => `${field}, high to low`,
    asc: (field) => `${field}, low to high`,
  },
  opinions: { like: "Like", unlike: "Dislike" },
  yourExamples: "Your examples",
  clearExamples: "Clear examples",
  noExamples: "Start with one that you like",
  noExamplesAdvice: "Tick a heart or two in the list. The ranking appears here, and follows every change.",
  limitsBy: (fields) => `Limit by ${fields}`,
  limitEnds: { low: (field) => `${field}, at least`, high: (field) => `${field}, at most` },
  limitHints: { low: "Min", high: "Max" },
  anyValue: "Any",
  between: (low, high) => (low && high ? `${low} to ${high}` : low ? `${low} or more` : `up to ${high}`),
  limitsMean: "A limit leaves out those with no value. A listed range counts as its middle.",
  applyLimits: "Apply",
  clearLimits: "Clear limits",
  nothingWithinLimits: "Nothing here is within the limits",
  changeLimits: "Change the limits, or choose another area.",
  nothingToRank: "This area has nothing else",
  changeExamples: "Choose another area, or change your examples.",
  rankingSummary: (area, shown, total) => `The best ${number(shown)} of ${number(total)} in ${area}`,
  comparePlain: "Compare with plain similarity",
  rankings: { ours: "Relative to each area", plain: "Plain similarity" },
  rankingMeans: {
    ours: "The same standing there as your examples have at home",
    plain: "The nearest in words, categories and numbers",
  },
  onlyHere: "Only in this list",
  ofBudget: comparing("dearer", "None cheaper here"),
  ofNumber: comparing("higher", "None lower here"),
  why: "Reasons",
  figureTitle: (field) => `Each area by ${field}`,
  numberShown: "Show",
  logScale: "Log scale",
  figureMeans:
    "Bars count each area’s listings. Low and high are averages of the lowest and the highest in twenty, " +
    "so some lie beyond them. A listed range stands at its middle.",
  points: { low: "Low (avg.)", typical: "Typical", high: "High (avg.)" },
  legend: { like: "Liked", unlike: "Disliked", ours: "Results", plain: "Plain similarity" },
  subjects: {
    like: (count) => `Your ${counted(count, "like")}`,
    ours: (count) => `The top ${count}`,
    plain: (count) => `The top ${count} by plain similarity`,
  },
  spans: (subject, field, low, high) => `${subject}: ${field} ${high ? `from ${low} to ${high}` : low}.`,
  unknown: (count) => `Unknown for ${count}.`,
  undrawn: (areas) => `Not drawn: ${areas}.`,
  space: " ",
};
