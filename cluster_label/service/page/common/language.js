// The page's language: `lang` in the URL, the one chosen last, or the first of the browser's that we have.

import en from "./messages/en.js";
import ja from "./messages/ja.js";
import { recall, remember } from "./storage.js";
import { param } from "./url.js";

const MESSAGES = { en, ja };
const wanted = [param("lang"), recall("language"), ...navigator.languages];
const codes = wanted.map((tag) => tag.toLowerCase().split("-")[0]);

export const language = codes.find((code) => Object.hasOwn(MESSAGES, code)) ?? "en";
export const t = MESSAGES[language];
if (language === codes[0]) remember("language", language);

/** A view's own messages in the page's language, with the common ones. */
export function withMessages(byLanguage) {
  return { ...t, ...byLanguage[language] };
}
