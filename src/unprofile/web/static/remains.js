// What the final text still gives away.

import { sentenceWarning } from "./changes.js";
import { byId, element, showMessage } from "./dom.js";
import { trimmed } from "./ranges.js";
import { kindName } from "./settings.js";

/** `scan.state` is "pending", "done" or "failed". `select(range)` shows a range of the final text. */
export function showRemains(draft, scan, select) {
  const text = draft.text;
  const item = (range, label, className) => {
    const badge = element("span", { className: `badge ${className}` }, label);
    const quote = element("span", { className: "quote" }, text.slice(range.start, range.end));
    const verb = element("span", { className: "verb" }, "Edit");
    return element("li", {}, element("button", { onclick: () => select(range) }, badge, quote, verb));
  };
  const items = [
    ...scan.findings.map((finding) => item(finding, kindName(finding.kind), "warning")),
    ...draft.placedSentences().flatMap((placed) => {
      const warning = sentenceWarning(placed);
      return warning ? [item(trimmed(placed, text), warning[0], "")] : [];
    }),
  ];
  // Redrawing an unchanged list would take the keyboard's focus away from it.
  const list = byId("findings");
  const key = JSON.stringify([text, scan.findings, items.map((node) => node.textContent)]);
  if (list.shownKey !== key) list.replaceChildren(...items);
  list.shownKey = key;

  byId("remains").ariaBusy = scan.state === "pending";
  showMessage(byId("remains-count"), items.length ? `${items.length} to check` : "");
  byId("remains-note").textContent = note(scan, items.length);
  byId("signal").hidden = !scan.signal;
  if (scan.signal) {
    showSignal(byId("signal-before"), scan.signal.original);
    showSignal(byId("signal-after"), scan.signal.final);
  }
}

function note({ state, finds_names: findsNames }, found) {
  if (state === "failed") return "The scan failed, so this list may be out of date.";
  if (state === "pending" && !found) return "Scanning…";
  const names = findsNames === false ? " This server does not look for names and places." : "";
  return found
    ? `These are still in the rewrite. Reword them, or decide that they can stay.${names}`
    : `Nothing was found. The scan misses things, so read the text once more.${names}`;
}

function showSignal(meter, strength) {
  const level = strength < 1 / 3 ? "Weak" : strength < 2 / 3 ? "Moderate" : "Strong";
  Object.assign(meter, { value: strength, low: 1 / 3, high: 2 / 3, optimum: 0 });
  meter.nextElementSibling.textContent = level;
}
