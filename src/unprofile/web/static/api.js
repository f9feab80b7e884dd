import { byId } from "./dom.js";

export const PATIENCE = 20_000;
// In memory only: the page stores no text and no secret in the browser.
let token = "";
let asking = null;

const failure = (message, more) => Object.assign(new Error(message), more);

/**
 * Fetch from the server, and read the answer as "json", "text" or "blob". A failure throws an Error
 * that is fit to show, with the answer's `status`, or `unreachable` if there was none.
 */
export async function request(path, options = {}) {
  const { json, patience = PATIENCE, as = "json", ...init } = options;
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const body = json && { method: init.method ?? "POST", body: JSON.stringify(json) };
  if (json) headers["Content-Type"] = "application/json";
  const timer = new AbortController();
  const timeout = setTimeout(() => timer.abort(), patience);
  const signal = AbortSignal.any([timer.signal, init.signal].filter(Boolean));
  let response;
  try {
    response = await fetch(path, { ...init, ...body, headers, signal });
    if (response.ok) return response.status === 204 ? null : await response[as]();
  } catch (error) {
    if (init.signal?.aborted) throw error;
    if (timer.signal.aborted) throw failure(`The server has not answered in ${Math.round(patience / 1000)} seconds.`);
    throw failure("The server does not answer. Check that “unprofile serve” is still running.", { unreachable: true });
  } finally {
    clearTimeout(timeout);
  }
  if (response.status === 401) {
    await (asking ??= askForToken().finally(() => (asking = null)));
    return request(path, options);
  }
  const { status } = response;
  const problem = await response.json().catch(() => ({}));
  throw failure(problem.detail ?? `The server answered with status ${status}.`, { status });
}

function askForToken() {
  const dialog = byId("token-dialog");
  byId("token-hint").textContent = token ? "That token is wrong." : "Whoever started the server has it.";
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve, reject) => {
    dialog.onclose = () => {
      token = byId("token").value.trim();
      byId("token").value = "";
      if (dialog.returnValue) resolve();
      else reject(new Error("No token was given."));
    };
  });
}

/** Runs only the latest of the tasks given to it, so an old answer never replaces a newer one. */
export class Latest {
  #controller = null;
  #timer = 0;

  constructor(onError) {
    this.onError = onError;
  }

  cancel() {
    clearTimeout(this.#timer);
    this.#controller?.abort();
  }

  /** After `delay` ms, call `ask(signal)`, and hand its answer to `use`. */
  run(delay, ask, use) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    this.#timer = setTimeout(async () => {
      try {
        const answer = await ask(signal);
        if (!signal.aborted) use(answer);
      } catch (error) {
        if (!signal.aborted) this.onError(error);
      }
    }, delay);
  }
}
