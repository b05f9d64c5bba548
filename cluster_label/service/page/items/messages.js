import { withMessages } from "../common/language.js";
import en from "./messages/en.js";
import ja from "./messages/ja.js";

export const t = withMessages({ en, ja });
