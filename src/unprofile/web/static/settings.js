import { byId, capitalised, element } from "./dom.js";

const METHODS = {
  neutral: ["Neutral wording", "Evens out style, and prefers common words."],
  plain: ["Plain style", "Evens out spelling and style by fixed rules."],
  backtranslate: ["Back-translation", "To the pivot language and back. Slower."],
};
const languages = new Intl.DisplayNames(["en"], { type: "language" });
const form = byId("settings");
let offeredPivots = [];

export const allPivots = () => offeredPivots;

export function languageName(code) {
  try {
    return languages.of(code);
  } catch {
    return code;
  }
}

export const methodName = (chain) =>
  chain.split(",").map((name) => METHODS[name]?.[0] ?? name).join(" + ");

/** Offer what the server was started with. */
export function setUpSettings({ methods, strengths, pivots, profiles, maskable, defaults }) {
  offeredPivots = pivots;
  const usual = defaults.method.join();
  const chains = new Set([usual, ...methods]);
  if (chains.has("backtranslate")) chains.add("plain,backtranslate");
  fill("method", [...chains].map((chain) => [methodName(chain), chain]), usual);
  const singles = pivots.map((code) => [languageName(code), code]);
  const inTurn = [defaults.pivot.map(languageName).join(", then "), defaults.pivot.join()];
  if (defaults.pivot.length > 1) singles.unshift(inTurn);
  fill("pivot", singles.length ? singles : [["None loaded", ""]], inTurn[1]);
  if (!pivots.length) byId("pivot-field").title = "Start the server with --method backtranslate.";
  fill("profile", [...profiles.map((name) => [name, name]), ["None", ""]], defaults.profile);
  byId("profile-field").hidden = !profiles.length;
  for (const value of strengths) {
    const checked = value === defaults.strength;
    const radio = element("input", { type: "radio", name: "strength", value, checked });
    byId("strengths").append(element("label", {}, radio, element("span", {}, capitalised(value))));
  }
  for (const box of form.elements.mask) box.parentElement.hidden = !maskable.includes(box.value);
  form.onsubmit = (event) => event.preventDefault();
  onSettingsChange(explain);
  explain();
}

export const onSettingsChange = (listener) => form.addEventListener("change", listener);

export function choices() {
  return {
    method: [byId("method").value],
    strength: form.elements.strength.value,
    pivot: byId("pivot").disabled ? [] : [byId("pivot").value],
    profile: byId("profile").value,
    mask: [...form.elements.mask].filter((box) => box.checked).map((box) => box.value),
  };
}

function fill(id, entries, chosen) {
  const options = entries.map(([label, value]) => new Option(label, value, false, value === chosen));
  byId(id).replaceChildren(...options);
}

function explain() {
  const chain = byId("method").value.split(",");
  const graded = chain.includes("neutral");
  byId("pivot").disabled = !chain.includes("backtranslate");
  for (const radio of form.elements.strength) radio.disabled = !graded;
  byId("settings-hint").textContent =
    graded && form.elements.strength.value === "strong"
      ? "Strong may also make words about your subject more general. Check the meaning."
      : (METHODS[chain.at(-1)]?.[1] ?? "A research baseline. Do not rely on it for privacy.");
}
