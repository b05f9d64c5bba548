// Japanese and English write numbers alike.

export const number = new Intl.NumberFormat("en", { maximumFractionDigits: 1 }).format;
export const percent = new Intl.NumberFormat("en", { style: "percent" }).format;

export const sum = (values) => values.reduce((total, value) => total + value, 0);
