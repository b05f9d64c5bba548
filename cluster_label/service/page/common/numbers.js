// Japanese and English write numbers alike.

export const number = new Intl.NumberFormat("en", { maximumFractionDigits: 1 }).format;
export const percent = new Intl.NumberFormat("en", { style: "percent" }).format;

export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** The middle value, or the lower of the two in the middle. */
export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) / 2)];
}
