// The settings of a rewrite. The server lists one control for each option that declares one.

import { PATIENCE } from "./api.js";
import { byId, capitalised, element } from "./dom.js";

const KINDS = { url: "Link", email: "E-mail", id: "ID" };
const MASK_STYLES = { label: "[name]", numbered: "[name 1]", general: "Vaguer words" };
const STRONG = "Strong may also make words about your subject more general. Check the meaning.";
const EVERY_KIND = "all";
const SCOPES = {
  usual: "With nothing ticked, every kind of fact is hidden. Well-known names and words for relatives, such as “mother”, stay.",
  all: "Every kind of fact is hidden, even well-known names and words for relatives.",
  some: "Only contact details and the ticked kinds are hidden. Untick them all to hide every kind.",
  paper: "This method reproduces a paper, so only contact details are hidden unless you tick more.",
};
const languages = new Intl.DisplayNames(["en"], { type: "language" });
let offer = { controls: [], methods: {} };

export const setOffer = (offered) => (offer = offered);
const kindName = (kind) => KINDS[kind] ?? capitalised(kind.replaceAll("_", " "));
export const methodName = (chain) => chain.split(",").map((name) => offer.methods[name].title).join(" + ");

/** Where other wordings take seconds to find: each slow method, and each of its pivots. */
export const slowSources = () => offer.slow_sources;

/** How long to wait for a chain of methods to rewrite a text, in ms. */
export function patienceFor(text, chain = "") {
  const isSlow = chain.split(",").some((name) => offer.methods[name]?.is_slow);
  return isSlow ? 3 * PATIENCE + 100 * text.length : PATIENCE + 5 * text.length;
}

export function languageName(code) {
  try {
    return languages.of(code);
  } catch {
    return code;
  }
}

const LABELS = {
  method: methodName,
  pivot: (codes) => codes.split(",").map(languageName).join(", then "),
  profile: (name) => name,
  mask: (kind) => (kind === "email" ? "Contact details" : kindName(kind)),
  mask_as: (style) => MASK_STYLES[style],
};

/** Each tab has its own, so that trying a setting on a text never outdates a study's release. */
export class Settings {
  /** Until the user picks a style, it follows the ticks, as it does in the API. */
  #hasStyle = false;

  constructor(id) {
    this.form = byId(id);
    this.hint = element("p", { className: "hint" });
    this.form.append(...offer.controls.map(field), this.hint);
    this.scope = element("p", { className: "hint scope", ariaLive: "polite" });
    this.form.querySelector(".ticks").after(this.scope);
    this.form.onsubmit = (event) => event.preventDefault();
    this.form.onchange = ({ target }) => {
      this.#hasStyle ||= target.name === "mask_as";
      if (target.value === EVERY_KIND) this.maskAll(target.checked);
      else this.#explain();
    };
    this.#explain();
  }

  get choices() {
    const data = new FormData(this.form);
    const chosen = Object.fromEntries([...data.keys()].map((name) => [name, data.getAll(name).join()]));
    return data.getAll("mask").includes(EVERY_KIND) ? { ...chosen, mask: EVERY_KIND } : chosen;
  }

  set choices(chosen) {
    const kinds = (chosen.mask ?? "").split(",");
    this.#hasStyle = chosen.mask_as in MASK_STYLES;
    for (const input of this.form.elements) {
      if (input.name === "mask") input.checked = kinds.includes(EVERY_KIND) || kinds.includes(input.value);
      else if (input.type === "select-one") input.value = chosen[input.name] ?? input.value;
      else if (input.name in chosen) input.checked = chosen[input.name] === input.value;
    }
    this.#explain();
  }

  maskAll(isOn) {
    for (const tick of this.form.querySelectorAll("[name=mask]")) tick.checked = isOn;
    this.#explain();
  }

  /** Switch off the controls that no chosen method reads. The profile also serves the scan. */
  #explain() {
    const chain = this.form.elements.method.value.split(",");
    for (const { name, readers } of offer.controls) {
      const isRead = name === "profile" || !readers.length || readers.some((method) => chain.includes(method));
      for (const input of this.form.querySelectorAll(`[name=${name}]`)) input.disabled = !isRead;
    }
    const every = this.form.querySelector(`[value=${EVERY_KIND}]`);
    if (every) every.checked = !this.form.querySelector(`[name=mask]:not(:checked, [value=${EVERY_KIND}])`);
    const { mask } = this.choices;
    const unticked = chain.every((name) => offer.methods[name].is_baseline) ? "paper" : "usual";
    const scope = mask === EVERY_KIND ? "all" : mask ? "some" : unticked;
    this.scope.textContent = SCOPES[scope];
    if (!this.#hasStyle) this.form.elements.mask_as.value = scope === "usual" ? "general" : "label";
    this.hint.textContent = this.choices.strength === "strong" ? STRONG : offer.methods[chain.at(-1)].hint;
  }
}

function field({ name, label, widget, values, default: usual }) {
  const labelOf = (value) => (value ? (LABELS[name] ?? kindName)(value) : "None");
  if (widget === "menu") {
    const options = [...new Set([usual, ...values])].map((value) => new Option(labelOf(value), value));
    const hidden = !values.some(Boolean);
    return element("label", { className: "field", hidden }, label, element("select", { name }, ...options));
  }
  const [type, role] = widget === "ticks" ? ["checkbox", "group"] : ["radio", "radiogroup"];
  const inputs = values.toSorted((a, b) => (b === EVERY_KIND) - (a === EVERY_KIND)).map((value) => {
    const input = element("input", { type, name, value, checked: value === usual });
    return element("label", {}, input, element("span", {}, labelOf(value)));
  });
  const group = element("div", { className: widget }, ...inputs);
  return element("div", { className: "field", role, ariaLabel: label }, element("span", {}, label), group);
}
