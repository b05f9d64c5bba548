// A pattern for the ways in which a text may spell a word or phrase: case, width, inflection, long vowels.

const LATIN = "[\\p{sc=Latin}0-9０-９]";
const GAP = "[\\s\\-‐・･]";
const ADJECTIVE_ENDING = "(?:い|く|かっ|けれ|さ)";
const SMALL_AND_LARGE = ["ァア", "ィイ", "ゥウ", "ェエ", "ォオ", "ヶケ", "っつ"];
const OTHER_WIDTHS = otherWidths();

export function spellings(phrase) {
  const folded = phrase.normalize("NFKC").toLowerCase().trim();
  const parts = folded.match(/[a-z]+|[0-9]+|[ァ-ヺー]+|[^\s\-‐・]/gu) ?? [...folded];
  const before = /^[a-z0-9]/.test(folded) ? `(?<!${LATIN})` : "";
  const after = /[a-z0-9]$/.test(folded) ? `(?!${LATIN})` : "";
  const patterns = parts.map((part, place) => {
    if (/^[a-z]{3,}$/.test(part)) return anyOf(inflections(part).map(inAnyWidth));
    if (/^[ァ-ヺー]{3,}$/.test(part)) return katakana(part);
    const isAdjective = part === "い" && place === parts.length - 1 && /\p{sc=Han}[しきさ]?い$/u.test(folded);
    return isAdjective ? ADJECTIVE_ENDING : inAnyWidth(part);
  });
  return `${before}(?:${patterns.join(`${GAP}{0,2}`)}|${literal(phrase)})${after}`;
}

function katakana(word) {
  return `${[...word.replace(/ー$/, "")].map(inAnyWidth).join("[・･]?")}[ーｰ]?`;
}

function inflections(word) {
  const bases = [
    word,
    word.replace(/ie[sd]$/, "y"),
    word.replace(/(?<=[sxzo]|[cs]h)es$/, ""),
    word.replace(/(?<![sui])s$/, ""),
    word.replace(/(?:ing|ed)$/, ""),
    word.replace(/(?:ing|ed)$/, "e"),
    word.replace(/(.)\1(?:ing|ed)$/, "$1"),
  ].filter((base) => base.length >= 3);
  const forms = bases.flatMap((base) => {
    const plural = /(?:[sxzo]|[cs]h)$/.test(base) ? `${base}es` : base.replace(/(?<=[^aeiou])y$/, "ie") + "s";
    const stems = [base.replace(/e$/, ""), base.replace(/y$/, "i"), base + base.at(-1)];
    return [base, `${base}s`, plural, ...stems.flatMap((stem) => [`${stem}ed`, `${stem}ing`])];
  });
  return [...new Set(forms)];
}

function inAnyWidth(text) {
  const patterns = [...text].map((character) => {
    const sizes = [...(SMALL_AND_LARGE.find((pair) => pair.includes(character)) ?? character)];
    return anyOf(sizes.flatMap((size) => [size, ...(OTHER_WIDTHS.get(size) ?? [])]).map(literal));
  });
  return patterns.join("");
}

/** From each character to the full-width or half-width spellings that NFKC turns into it. */
function otherWidths() {
  const characters = Array.from({ length: 0x9f }, (_, offset) => String.fromCharCode(0xff01 + offset));
  const spelt = characters.flatMap((character) => [character, `${character}ﾞ`, `${character}ﾟ`]);
  return Map.groupBy(spelt, (spelling) => spelling.normalize("NFKC"));
}

const anyOf = (patterns) => `(?:${patterns.join("|")})`;
const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
