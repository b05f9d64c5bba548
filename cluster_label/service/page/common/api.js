// Calls to the service's public routes. Addresses are relative, so a proxy may add a prefix.

import { withValues } from "./url.js";

const TIMEOUT_MS = 60_000;

class ApiError extends Error {
  /** `status` is 0 if the service gave no answer. */
  constructor(status, reason) {
    super(reason);
    this.status = status;
  }
}

export function get(path, params, signal) {
  return call(path, `?${withValues("", params)}`, {}, signal);
}

export function post(path, body, signal) {
  const headers = { "content-type": "application/json" };
  return call(path, "", { method: "POST", headers, body: JSON.stringify(body) }, signal);
}

async function call(path, query, options, signal) {
  // Not location.href: fetch refuses an address that holds a user and password.
  const url = new URL(
    `./${path.map(encodeURIComponent).join("/")}${query}`,
    location.origin + location.pathname,
  );
  const either = AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]);
  const response = await fetch(url, { ...options, signal: either }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  throw new ApiError(!response || response.ok ? 0 : response.status, answer?.error?.reason ?? "");
}

/** The answer to the newest of a series of requests. The last `data` stays while the next one loads. */
export class Resource {
  data = null;
  error = null;
  isLoading = false;
  #key;
  #load;
  #controller;
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** Runs `load(signal)` unless `key` is the same as last time. A null key empties the resource. */
  want(key, load) {
    if (JSON.stringify(key) === this.#key) return;
    this.#key = JSON.stringify(key);
    this.#load = key === null ? null : load;
    this.#start();
  }

  retry() {
    this.#start();
    this.#onChange();
  }

  #start() {
    this.#controller?.abort();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    this.error = null;
    this.isLoading = Boolean(this.#load);
    if (!this.#load) this.data = null;

    const settle = (outcome) => {
      if (signal.aborted) return;
      Object.assign(this, { data: null, isLoading: false }, outcome);
      this.#onChange();
    };
    this.#load?.(signal).then(
      (data) => settle({ data }),
      (error) => settle({ error }),
    );
  }
}
