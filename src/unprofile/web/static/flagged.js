// The flagged texts, a page at a time. Each verdict goes to the server at once.

import { byId, count, element } from "./dom.js";

const TYPING_PAUSE = 400;
const ACTIONS = { keep: "Accept", blank: "Blank", drop: "Drop row" };

export class Flagged {
  #page = 0;
  #timer = 0;
  /** Verdicts that the server doesn't have yet, by each text's index. */
  #unsaved = new Map();
  hasVerdicts = false;

  /** `watcher` is the job's. */
  constructor(job, watcher) {
    Object.assign(this, { job, watcher });
    byId("flag").replaceChildren();
    byId("flag").onchange = () => this.#turnTo(0);
    byId("earlier").onclick = () => this.#turnTo(this.#page - 1);
    byId("later").onclick = () => this.#turnTo(this.#page + 1);
    byId("page").onchange = ({ target }) => target.reportValidity() && this.#turnTo(target.value - 1);
    for (const button of byId("sweeps").querySelectorAll("button")) button.onclick = () => this.#sweep(button.value);
  }

  get isSaved() {
    return !this.#unsaved.size;
  }

  async save() {
    clearTimeout(this.#timer);
    for (const [index, json] of this.#unsaved) {
      await this.job.send(`/flagged/${index}`, { method: "PUT", json });
      if (this.#unsaved.get(index) === json) this.#unsaved.delete(index);
    }
    this.watcher.onState();
  }

  showFirst() {
    byId("flag").replaceChildren();
    this.#turnTo(0);
  }

  #try(step) {
    step().catch((error) => this.watcher.onError(error, () => this.#try(step)));
  }

  #fetch(page) {
    return this.job.ask(`/flagged?${new URLSearchParams({ page, flag: byId("flag").value })}`);
  }

  #turnTo(page) {
    this.#try(async () => {
      await this.save();
      const listed = await this.#fetch(page);
      this.#page = page;
      this.#show(listed);
    });
  }

  #sweep(action) {
    this.#try(async () => {
      await this.save();
      this.hasVerdicts = true;
      await this.job.send("/flagged", { method: "PUT", json: { action, flag: byId("flag").value } });
      this.#turnTo(this.#page);
    });
  }

  #decide(line, change, pause) {
    Object.assign(line, change);
    this.hasVerdicts = true;
    this.#unsaved.set(line.index, { action: line.action, text: line.text });
    this.watcher.onState();
    clearTimeout(this.#timer);
    const saveAndCount = async () => {
      await this.save();
      showCount(await this.#fetch(this.#page));
    };
    this.#timer = setTimeout(() => this.#try(saveAndCount), pause);
  }

  #show(listed) {
    const { lines, total, flags, page_size: size } = listed;
    const [flag, pages] = [byId("flag").value, Math.max(Math.ceil(total / size), 1)];
    const options = flags.map(([name, title, many]) => new Option(`${title} (${many.toLocaleString("en")})`, name));
    byId("flag").replaceChildren(new Option("any reason", ""), ...options);
    byId("flag").value = flag;
    byId("lines").replaceChildren(...lines.map((line) => this.#item(line)));
    Object.assign(byId("page"), { max: pages, value: this.#page + 1 });
    byId("pages").textContent = `of ${pages.toLocaleString("en")}`;
    byId("earlier").disabled = this.#page === 0;
    byId("later").disabled = this.#page + 1 >= pages;
    byId("flagged-body").hidden = !total;
    showCount(listed);
    byId("lines").scrollTop = 0;
  }

  #item(line) {
    const place = `Row ${line.row.toLocaleString("en")}, ${line.column}`;
    const oninput = () => this.#decide(line, { text: field.value }, TYPING_PAUSE);
    const field = element("textarea", { value: line.text, ariaLabel: place, autocomplete: "off", oninput });
    const mark = () => {
      item.dataset.action = line.action;
      field.disabled = ["blank", "drop"].includes(line.action);
      for (const button of buttons) button.ariaPressed = button.value === line.action;
    };
    const buttons = Object.entries(ACTIONS).map(([value, label]) => {
      const onclick = () => {
        this.#decide(line, { action: line.action === value ? "" : value }, 0);
        mark();
      };
      return element("button", { className: "quiet", value, onclick }, label);
    });
    const why = element("span", { className: "badge warning" }, line.why || "changed by you");
    const item = element(
      "li",
      { role: "group", ariaLabel: place },
      element("header", {}, element("strong", {}, place), why, ...buttons),
      element("p", { className: "hint" }, line.original),
      field,
    );
    mark();
    return item;
  }
}

function showCount({ total, open }) {
  const left = `${open.toLocaleString("en")} of ${count(total, "text")} to look at`;
  byId("flagged-count").textContent = total ? left : "None. The scan misses some things, so read a sample.";
}
