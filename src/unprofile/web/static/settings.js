// The settings. The server lists one control for each option that declares one.

import { byId, capitalised, element } from "./dom.js";

const KINDS = { url: "Link", email: "E-mail" };
const STRONG = "Strong may also make words about your subject more general. Check the meaning.";
const languages = new Intl.DisplayNames(["en"], { type: "language" });
const form = byId("settings");
let offer = { controls: [], methods: {} };

export const kindName = (kind) => KINDS[kind] ?? capitalised(kind.replaceAll("_", " "));
export const methodName = (chain) => chain.split(",").map((name) => offer.methods[name][0]).join(" + ");
export const allPivots = () => offer.controls.find(({ name }) => name === "pivot").values;
export const onSettingsChange = (listener) => form.addEventListener("change", listener);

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
};

export function setUpSettings(offered) {
  offer = offered;
  form.prepend(...offer.controls.map(field));
  form.onsubmit = (event) => event.preventDefault();
  onSettingsChange(explain);
  explain();
}

export function choices() {
  const data = new FormData(form);
  return Object.fromEntries([...data.keys()].map((name) => [name, data.getAll(name).join()]));
}

function field({ name, label, widget, values, default: usual }) {
  const labelOf = (value) => (value ? (LABELS[name] ?? kindName)(value) : "None");
  if (widget === "menu") {
    const options = [...new Set([usual, ...values])].map((value) => new Option(labelOf(value), value));
    const hidden = !values.some(Boolean);
    return element("label", { className: "field", hidden }, label, element("select", { id: name, name }, ...options));
  }
  const [type, role] = widget === "ticks" ? ["checkbox", "group"] : ["radio", "radiogroup"];
  const inputs = values.map((value) => {
    const input = element("input", { type, name, value, checked: value === usual });
    return element("label", {}, input, element("span", {}, labelOf(value)));
  });
  const group = element("div", { id: `${name}s`, className: widget }, ...inputs);
  return element("div", { className: "field", role, ariaLabel: label }, element("span", {}, label), group);
}

/** Switch off the controls that no chosen method reads. The profile also serves the scan. */
function explain() {
  const chain = byId("method").value.split(",");
  for (const { name, readers } of offer.controls) {
    const isRead = name === "profile" || !readers.length || readers.some((method) => chain.includes(method));
    for (const input of form.querySelectorAll(`[name=${name}]`)) input.disabled = !isRead;
  }
  byId("settings-hint").textContent = choices().strength === "strong" ? STRONG : offer.methods[chain.at(-1)][1];
}
