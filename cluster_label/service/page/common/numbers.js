// Japanese and English write numbers alike.

const decimal = new Intl.NumberFormat("en", { maximumFractionDigits: 2 }).format;

/** Fractions matter in dollars, but not in yen, where the middle of 3,001～4,000 is 3,500. */
export const number = (value) => decimal(value >= 100 ? Math.floor(value) : value);
export const percent = new Intl.NumberFormat("en", { style: "percent" }).format;

export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Rounded down, so that "more than 99%" never becomes "more than 100%". */
export const wholePercent = (share) => `${Math.floor(Number((100 * share).toFixed(6)))}%`;
