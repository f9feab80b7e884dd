// What the final text still gives away, and the questions about choices that could not be kept.

import { sentenceWarning } from "./changes.js";
import { byId, element, keepingFocus, showMessage } from "./dom.js";
import { trimmed } from "./ranges.js";
import { factName } from "./settings.js";

const REMEDIES = ["Generalise", "Mask", "Remove", "Keep"];

export const factKey = ({ kind, text }) => `${kind} ${text.toLowerCase()}`;
export const openFacts = (draft, facts) => facts.filter((fact) => !draft.kept.has(factKey(fact)));

/** `scan.state` is "pending", "done" or "failed". */
export function showRemains(draft, scan, actions) {
  const [text, open] = [draft.text, openFacts(draft, scan.findings)];
  const button = (name, label, onclick, ariaLabel) =>
    element("button", { className: "quiet", name, onclick, ariaLabel }, label);
  const remedies = (name, facts, what) =>
    REMEDIES.filter((remedy) => remedy !== "Generalise" || facts.some((fact) => fact.can_generalise)).map((remedy) =>
      button(`${name} ${remedy}`, remedy, () => actions.remedy(remedy, facts), `${remedy} ${what}`),
    );
  const item = (name, range, label, className, buttons = []) => {
    const badge = element("span", { className: `badge ${className}` }, label);
    const quote = element("span", { className: "quote" }, text.slice(range.start, range.end));
    const properties = { className: "place", name: `${name} edit`, onclick: () => actions.reveal(range) };
    const place = element("button", properties, badge, quote, element("span", { className: "verb" }, "Edit"));
    return element("li", {}, place, buttons.length && element("div", { className: "remedies" }, ...buttons));
  };
  const facts = scan.findings.map((fact, index) => {
    if (open.includes(fact)) return item(index, fact, factName(fact), "warning", remedies(index, [fact], fact.text));
    const again = button(`${index} Keep`, "Kept. Check again", () => actions.remedy("Reopen", [fact]));
    return item(index, fact, factName(fact), "", [again]);
  });
  const sentences = draft.placedSentences().flatMap((placed, index) => {
    const warning = sentenceWarning(placed);
    return warning ? [item(`sentence-${index}`, trimmed(placed, text), warning[0], "")] : [];
  });
  const all = open.length > 1 && element("li", { className: "remedies all" }, `All ${open.length}`, ...remedies("all", open, "all"));
  // Redrawing an unchanged list between the press and the release of a button would lose the click.
  const [list, items] = [byId("findings"), [all, ...facts, ...sentences].filter(Boolean)];
  const key = JSON.stringify([text, scan.findings, items.map((node) => node.textContent)]);
  if (list.shownKey !== key) keepingFocus(list, () => list.replaceChildren(...items), byId("remains"));
  list.shownKey = key;

  const toCheck = open.length + sentences.length;
  byId("remains").ariaBusy = scan.state === "pending";
  showMessage(byId("remains-count"), toCheck ? `${toCheck} to check` : "");
  byId("remains-note").textContent = note(scan, items.length);
  byId("signal").hidden = !scan.signal;
  if (scan.signal) {
    showSignal(byId("signal-before"), scan.signal.original);
    showSignal(byId("signal-after"), scan.signal.final);
  }
}

export function showDoubts(draft, actions) {
  const items = draft.doubts.map((edit, index) => {
    const words = `“${edit.before.trim()}”`;
    const question =
      edit.doubt === "returned"
        ? `You had removed ${words}, and it is in your text again. It is held back.`
        : `You changed ${words} in your text, where you had edited the rewrite. Your edit still holds.`;
    const answer = (label, holds) =>
      element("button", { name: `${index} ${holds}`, onclick: () => actions.settle(edit, holds) }, label);
    return element("li", {}, element("p", {}, question), answer("Keep it out", true), answer("Let it in", false));
  });
  const list = byId("doubts");
  keepingFocus(list, () => list.replaceChildren(...items), byId("final"));
}

function note({ state }, found) {
  if (state === "failed") return "The scan failed, so this list may be out of date.";
  if (state === "pending" && !found) return "Scanning…";
  return `${found ? "" : "Nothing was found. "}The scan misses things, so read the text once more.`;
}

function showSignal(meter, strength) {
  const level = strength < 1 / 3 ? "Weak" : strength < 2 / 3 ? "Moderate" : "Strong";
  Object.assign(meter, { value: strength, low: 1 / 3, high: 2 / 3, optimum: 0 });
  meter.nextElementSibling.textContent = level;
}
