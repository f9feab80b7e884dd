// A study on the server. The browser keeps only its id, so that a reload finds it again.

import { PATIENCE, request } from "../api.js";

const STUDIES = "/editor/studies";
const STORED = "unprofile-study";
const BUSY_PAUSE = 300;
// The server deletes a study whose page has gone silent.
const IDLE_PAUSE = 30_000;
/** Reading a large workbook takes minutes. */
const READING_PATIENCE = 15 * PATIENCE;
const CLAIM_PATIENCE = 1500;

export class Job {
  #queue = Promise.resolve();
  #waiting = 0;
  #timer = 0;
  #isForgotten = false;

  /** `watcher` has `onState(state)`, `onWaiting(isWaiting)` and `onError(error, retry)`. */
  constructor(stored, watcher) {
    this.path = `${STUDIES}/${stored.id}`;
    this.suffixes = stored.suffixes;
    this.maxBytes = stored.max_bytes;
    this.watcher = watcher;
  }

  static async create(watcher) {
    const stored = await request(STUDIES, { method: "POST" });
    sessionStorage.setItem(STORED, JSON.stringify(stored));
    await claim(stored.id);
    return new Job(stored, watcher);
  }

  /** A duplicated tab gets a copy of the session, but the study stays with the first tab. */
  static async stored(watcher) {
    const stored = JSON.parse(sessionStorage.getItem(STORED));
    if (stored && (await claim(stored.id))) return new Job(stored, watcher);
    sessionStorage.removeItem(STORED);
    return null;
  }

  /**
   * Requests go in turn. One that may yet pass holds up the others until it does, so nothing is
   * downloaded without a correction. The promise rejects only if the server refuses the request.
   */
  send(part, options) {
    const attempt = () => request(this.path + part, { patience: READING_PATIENCE, ...options }).catch((error) => {
      if (error.status <= 500 || this.#isForgotten) throw error;
      return new Promise((resolve) => this.watcher.onError(error, () => resolve(attempt())));
    });
    const sent = this.#queue.then(attempt);
    this.#queue = sent.catch(() => {});
    return sent;
  }

  /** As `send`, but `use` gets only an answer that still matters. A refusal is shown, and gives false. */
  async ask(part, options, use) {
    let isTaken = true;
    this.watcher.onWaiting(Boolean(++this.#waiting));
    try {
      const answer = await this.send(part, options);
      if (!this.#isForgotten) use(answer);
    } catch (error) {
      isTaken = false;
      if (!this.#isForgotten) this.watcher.onError(error);
    }
    this.watcher.onWaiting(Boolean(--this.#waiting));
    return isTaken;
  }

  /** Ask for a change, or with no `part` for nothing, and follow the state that comes back. */
  tell(part = "", json = part ? {} : undefined) {
    return this.ask(part, { json }, (state) => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.tell(), state.step ? BUSY_PAUSE : IDLE_PAUSE);
      this.watcher.onState(state);
    });
  }

  forget() {
    this.#isForgotten = true;
    clearTimeout(this.#timer);
    sessionStorage.removeItem(STORED);
  }

  async delete() {
    await request(this.path, { method: "DELETE" }).catch((error) => {
      if (error.status !== 404) throw error;
    });
    this.forget();
  }
}

/** Whether no other tab has this study. The lock lasts as long as the page. */
function claim(id) {
  // Over plain HTTP from another machine, a browser has no locks.
  if (!navigator.locks) return performance.getEntriesByType("navigation")[0].type === "reload";
  return new Promise((resolve) => {
    const hold = () => new Promise(() => resolve(true));
    navigator.locks.request(id, { signal: AbortSignal.timeout(CLAIM_PATIENCE) }, hold).catch(() => resolve(false));
  });
}
