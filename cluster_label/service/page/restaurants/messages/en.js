import { number, percent } from "../../common/numbers.js";

const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;

export default {
  areaSteps: { from: "The area you know", to: "The area you are going to" },
  knownArea: "You know",
  targetArea: "Going to",
  knownFor: (list) => `Known for ${list}`,
  tickPlaces: "Tick places you like or dislike",
  findPlaces: "Find places",
  findPlaceholder: "Name, cuisine or keyword",
  placeCount: (count) => counted(count, "place"),
  morePlaces: "Show more places",
  skipPlaces: "Skip the list",
  noPlaces: "No place matches. Try another word or area.",
  opinions: { like: "Like", unlike: "Dislike" },
  yourExamples: "Your examples",
  clearExamples: "Clear examples",
  noExamples: "Start with a place you like",
  noExamplesAdvice:
    "Tick the heart of a place or two in the list. The ranking appears here, and follows every change.",
  nothingToRank: "This area has no other places",
  changeExamples: "Choose another area, or change your examples.",
  rankingSummary: (area, shown, total) =>
    `The best ${number(shown)} of ${counted(total, "place")} in ${area}`,
  comparePlain: "Compare with plain similarity",
  rankings: { ours: "Relative to each area", plain: "Plain similarity" },
  rankingMeans: {
    ours: "The same standing there as your examples have at home",
    plain: "The nearest in words, categories and price",
  },
  onlyHere: "Only in this list",
  budget: "Budget",
  dearerThan: (share) => `Dearer than ${percent(share)} here`,
  why: "Reasons",
  budgetTitle: "Budgets, relative to each area",
  budgetAxis: "Budget (log)",
  budgetMeans:
    "The bars count each area’s places by budget. The lines join budgets that mean the same in both.",
  points: { cheapest: "Cheapest", typical: "Typical", dearest: "Dearest" },
  legend: { like: "Liked", unlike: "Disliked", ours: "Results", plain: "Plain similarity" },
  subjects: { like: "Your likes", ours: "The results", plain: "The plain results" },
  budgetSentence: (subject, range, share, area) =>
    `${subject} cost ${range}: on average, dearer than ${percent(share)} of the places in ${area}.`,
  likeExamples: (reason) => `${reason}, like your examples`,
  reasons: {
    dearest: "Among the dearest here",
    cheapest: "Among the cheapest here",
    typical: "Mid-priced for this area",
    similar_budget: "About the same budget as your examples",
    nearer_budget: "Nearer your examples in budget than most here",
    speciality: "Local speciality: {}",
    categories: "Same category as your examples: {}",
    related_categories: "A related category: {}",
    words: "Shared words: {}",
    related_words: "Described much like your examples",
    weak: "Little in common with your examples",
  },
};
