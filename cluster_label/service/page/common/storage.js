// Choices that outlast a visit. A browser that blocks site data throws, and then nothing is kept.

const PREFIX = "cluster-label-";

export function recall(name) {
  try {
    return localStorage.getItem(PREFIX + name) ?? "";
  } catch {
    return "";
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(PREFIX + name, value);
  } catch {}
}
