// The file on the server. Only its id is kept in the browser, so that a reload finds it again.

import { PATIENCE, request } from "./api.js";

const JOBS = "/editor/tables/jobs";
const STORED = "unprofile-job";
const BUSY_PAUSE = 300;
// The server deletes a file whose page has gone silent.
const IDLE_PAUSE = 30_000;
/** Reading a large workbook takes minutes. */
const READING_PATIENCE = 15 * PATIENCE;

export class Job {
  /** What the server last said of it. */
  state = { stage: "uploaded" };
  #queue = Promise.resolve();
  #timer = 0;
  #isDiscarded = false;

  /** `watcher` has `onState()` and `onError(error, retry)`. */
  constructor(id, watcher) {
    this.path = `${JOBS}/${id}`;
    this.watcher = watcher;
    sessionStorage.setItem(STORED, id);
  }

  static async upload(file, watcher) {
    await file.slice(0, 1).arrayBuffer().catch(() => {
      throw new Error("The file has changed or moved since you chose it. Choose it again.");
    });
    const path = `${JOBS}?${new URLSearchParams({ name: file.name })}`;
    const { id } = await request(path, { method: "POST", body: file, patience: PATIENCE + file.size / 100 });
    return new Job(id, watcher);
  }

  static stored(watcher) {
    const id = sessionStorage.getItem(STORED);
    return id && new Job(id, watcher);
  }

  get isBusy() {
    return ["rewriting", "auditing"].includes(this.state.stage);
  }

  /** A request that changes nothing. */
  ask(part, options) {
    return request(this.path + part, { patience: READING_PATIENCE, ...options });
  }

  /** A request whose answer is the state. They go in turn, so an old state never replaces a newer. */
  send(part, options) {
    const sent = this.#queue.then(async () => {
      const state = await request(this.path + part, options);
      if (this.#isDiscarded) return state;
      this.state = state;
      this.watcher.onState();
      this.#watch(this.isBusy ? BUSY_PAUSE : IDLE_PAUSE);
      return state;
    });
    this.#queue = sent.catch(() => {});
    return sent;
  }

  poll() {
    this.send("").catch((error) => {
      if (this.#isDiscarded) return;
      this.#watch(IDLE_PAUSE);
      this.watcher.onError(error, () => this.poll());
    });
  }

  #watch(pause) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.poll(), pause);
  }

  /** Stop following it. A file that nobody asks about expires on the server. */
  forget() {
    this.#isDiscarded = true;
    clearTimeout(this.#timer);
    if (this.path.endsWith(sessionStorage.getItem(STORED))) sessionStorage.removeItem(STORED);
  }

  async delete() {
    await request(this.path, { method: "DELETE" }).catch((error) => {
      if (error.status !== 404) throw error;
    });
    this.forget();
  }
}
