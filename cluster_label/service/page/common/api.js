// Calls to the service's public routes. Addresses are relative, so a proxy may add a prefix.

import { language } from "./language.js";
import { withValues } from "./url.js";

const TIMEOUT_MS = 90_000; // the first request may have to start the local node;

export class ApiError extends Error {
  /** `status` is 0 if the service gave no answer. */
  constructor(status, { reason = "", type = "" } = {}) {
    super(reason);
    this.type = type;
    this.status = status;
  }
}

export function get(path, params, signal) {
  return send(path, { params }, { signal }).then(json);
}

export function post(path, body, signal) {
  const headers = { "content-type": "application/json" };
  return send(path, { method: "POST", headers, body: JSON.stringify(body) }, { signal }).then(json);
}

/** The Response, if it is a success. `options` are those of fetch, and `params` for the query string. */
export async function send(path, { params = {}, ...options }, { signal, timeout = TIMEOUT_MS } = {}) {
  // Not location.href: fetch refuses an address that holds a user and password.
  const url = new URL(`./${path.map(encodeURIComponent).join("/")}`, location.origin + location.pathname);
  url.search = withValues("", params);
  const headers = { "accept-language": language, ...options.headers };
  const either = AbortSignal.any([signal, AbortSignal.timeout(timeout)].filter(Boolean));
  const response = await fetch(url, { ...options, headers, signal: either }).catch(() => null);
  if (response?.ok) return response;
  const answer = await response?.json().catch(() => null);
  throw new ApiError(response?.status ?? 0, answer?.error);
}

function json(response) {
  return response.json().catch(() => Promise.reject(new ApiError(0)));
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
