import { byId } from "./dom.js";

// In memory only: the page stores nothing in the browser.
let token = "";
let asking = null;

/** Fetch from the server. A failure throws an Error whose message is fit to show. */
export async function request(path, { json, ...init } = {}) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const body = json && { method: "POST", body: JSON.stringify(json) };
  if (json) headers["Content-Type"] = "application/json";
  let response;
  try {
    response = await fetch(path, { ...init, ...body, headers });
  } catch (error) {
    if (init.signal?.aborted) throw error;
    throw new Error("The server does not answer. Check that “unprofile serve” is still running.");
  }
  if (response.status === 401) {
    await (asking ??= askForToken().finally(() => (asking = null)));
    return request(path, { json, ...init });
  }
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw new Error(problem.detail ?? `The server answered with status ${response.status}.`);
  }
  return response;
}

export const requestJson = async (path, init) => (await request(path, init)).json();

function askForToken() {
  const dialog = byId("token-dialog");
  byId("token-hint").textContent = token
    ? "That token is wrong."
    : "Whoever started the server has it.";
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve, reject) => {
    dialog.onclose = () => {
      token = byId("token").value.trim();
      byId("token").value = "";
      if (dialog.returnValue) resolve();
      else reject(new Error("No token was given. Reload the page to enter it."));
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
