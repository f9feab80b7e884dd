// An error message that stays in view however far the page is scrolled.

import { request } from "./api.js";
import { byId, element } from "./dom.js";

const WATCH_PAUSE = 2000;

export class Alert {
  #watch = 0;

  constructor(id) {
    this.node = byId(id);
  }

  /** With `retry`, there is a button for it, and it runs by itself once a lost server is back. */
  show(error, retry) {
    this.clear();
    const again = () => {
      this.clear();
      retry();
    };
    const canPass = retry && ![400, 404, 413, 422].includes(error.status);
    const [label, onclick] = canPass ? ["Try again", again] : ["Close", () => this.clear()];
    this.node.replaceChildren(element("span", {}, error.message), element("button", { onclick }, label));
    this.node.hidden = false;
    if (!canPass || !error.unreachable) return;
    const watch = setInterval(async () => {
      const isBack = await request("/health", { patience: WATCH_PAUSE }).catch(() => false);
      if (isBack && this.#watch === watch) again();
    }, WATCH_PAUSE);
    this.#watch = watch;
  }

  clear() {
    clearInterval(this.#watch);
    this.#watch = 0;
    this.node.hidden = true;
  }
}
