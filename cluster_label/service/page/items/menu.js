import { select } from "../common/controls.js";
import { fill, h, whenChanged } from "../common/dom.js";

/** A select that outlives its choices. A new one would forget what has been typed into it, so that in
 * "tokyo" the last letter would choose oita. */
export function menu(key, label, onChoice) {
  const element = select(key, label, [], "", onChoice);
  const input = element.querySelector("select");
  const ifChanged = whenChanged();

  /** `choices` are [value, text] pairs. */
  function show(choices, value) {
    const option = ([choice, text]) => h("option", { value: choice }, text);
    ifChanged([JSON.stringify(choices)], () => fill(input, choices.map(option)));
    if (input.value !== value) input.value = value;
  }
  return { element, show, focus: () => input.focus() };
}
