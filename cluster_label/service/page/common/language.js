// The page's language: `lang` in the URL, or else the first of the browser's that we have.

import en from "../messages/en.js";
import ja from "../messages/ja.js";
import { param } from "./url.js";

const MESSAGES = { en, ja };
const wanted = [param("lang"), ...navigator.languages].map((tag) => tag.toLowerCase().split("-")[0]);

export const language = wanted.find((code) => Object.hasOwn(MESSAGES, code)) ?? "en";
export const t = MESSAGES[language];
