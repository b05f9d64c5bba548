// Which fields of someone else's index are likely its title and its body.

// The likeliest first. A name ends with what it holds: content_type is a type, and author_name a name.
const TITLES = [
  /^(title|headline|タイトル)$|件名$|題名$|見出し$/,
  /^(subject|heading)$|タイトル$|題$/,
  /^name$|名称$/,
];
const BODIES = [
  /^(body|text|fulltext)$|本文$/,
  /^contents?$|内容$/,
  /^(message|article|description|abstract|summary|comment|review)$|説明$|概要$/,
];
const FORM = /^(ja|jp|en|kuromoji|sudachi|cjk|ngram|bigram|analy[sz]ed|raw|plain|html|txt|main|\d+)$/;
const NOT_THE_RECORDS =
  /^(author|user|creator|editor|owner|publisher|category|tag|file|host|site|alt|link)s?$/;

export function guessTextFields(names) {
  const [likeliestTitle] = ranked(names, TITLES);
  const others = names.filter((name) => name !== likeliestTitle);
  const body = ranked(others, BODIES)[0] ?? others[0] ?? names[0];
  const [title = ""] = ranked(names, TITLES).filter((name) => name !== body);
  return { title, body };
}

/** By the last word, then the plainest name. Of body and body.ja the second is analysed for Japanese. */
function ranked(names, patterns) {
  const scored = names.map((name) => {
    const spaced = name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
    const words = spaced.split(/[\s._-]+/).filter((word) => !FORM.test(word));
    const isOthers = words.slice(0, -1).some((word) => NOT_THE_RECORDS.test(word));
    const tier = isOthers ? -1 : patterns.findIndex((pattern) => pattern.test(words.at(-1) ?? ""));
    return { name, tier, words: words.length, isJapanese: /[._](ja|jp|kuromoji|sudachi)$/.test(name) };
  });
  return scored
    .filter(({ tier }) => tier >= 0)
    .sort((a, b) => a.tier - b.tier || a.words - b.words || b.isJapanese - a.isJapanese)
    .map(({ name }) => name);
}
