// The list of sentences, each with its edits and its other wordings.

import { applied, isSmall } from "./draft.js";
import { byId, count, element, keepingFocus, paint } from "./dom.js";
import { trimmed } from "./ranges.js";
import { languageName, methodName } from "./settings.js";

/** What is amiss with a placed sentence, as [label, detail], or null. */
export function sentenceWarning({ sentence, asItWas }) {
  if (sentence.status === "skipped") return ["Not rewritten", sentence.reason];
  if (sentence.status === "fallback") return ["Fell back", sentence.reason];
  return asItWas ? ["Left as it was", ""] : null;
}

const legible = (text) => text.trim() || (text && "space");

export function editButton(edit, name, actions) {
  const [before, after] = [legible(edit.before), legible(edit.after)];
  const outcome = after || (edit.on ? "" : "removed");
  const verb = edit.on ? "Undo" : "Accept";
  const what = before && after ? `${before} to ${after}` : before ? `remove ${before}` : `add ${after}`;
  const button = element(
    "button",
    {
      className: edit.on ? "edit" : "edit undone",
      name,
      ariaLabel: `${verb}: ${what} (${edit.reason})`,
      onclick: () => actions.switch(edit, !edit.on),
    },
    element(
      "span",
      { className: "words" },
      before && element("del", {}, before),
      before && outcome && " → ",
      outcome && element("ins", {}, outcome),
    ),
    element("span", { className: "reason" }, edit.reason),
    element("span", { className: "verb" }, verb),
  );
  button.onpointerenter = button.onfocus = () => actions.point(edit);
  button.onpointerleave = button.onblur = () => actions.point(null);
  return button;
}

export function showChanges(draft, actions) {
  const list = byId("sentences");
  const items = draft.placedSentences().map((placed, i) => sentenceItem(draft, placed, i, actions));
  keepingFocus(list, () => list.replaceChildren(...items));
  const proposed = draft.edits.filter((edit) => !edit.byHand);
  byId("accept-all").ariaDisabled = proposed.every((edit) => edit.on);
  byId("undo-all").ariaDisabled = proposed.every((edit) => !edit.on);
}

function sentenceItem(draft, placed, index, actions) {
  const { sentence, edits, text } = placed;
  const button = (label, onclick, properties) =>
    element("button", { className: "quiet", name: `${index} ${label}`, onclick, ...properties }, label);
  const buttons = (some) => some.map((e) => editButton(e, `${index} ${e.start}-${e.end}`, actions));
  const small = edits.filter(isSmall);
  const warning = sentenceWarning(placed);
  const fold = element(
    "button",
    {
      className: "fold",
      name: `${index} small`,
      ariaExpanded: Boolean(sentence.unfolded),
      title: "Capitals, spacing and punctuation",
      onclick: () => actions.fold(sentence),
    },
    count(small.length, "small edit"),
  );
  return element(
    "li",
    {},
    element(
      "div",
      { className: "sentence" },
      element("p", {}, text.trim() || element("em", {}, "Removed")),
      sentence.pinned &&
        button("Reset", () => actions.reset(sentence), { title: "Forget your choices here" }),
      button("Other wordings", () => actions.offerWordings(sentence), {
        ariaExpanded: Boolean(sentence.wordings),
      }),
    ),
    element(
      "div",
      { className: "edits" },
      warning && element("span", { className: "badge warning" }, warning.filter(Boolean).join(": ")),
      ...buttons(edits.filter((edit) => !isSmall(edit))),
      small.length && fold,
      ...buttons(sentence.unfolded ? small : []),
    ),
    sentence.wordings && wordingList(draft, placed, index, actions),
  );
}

function wordingList(draft, { sentence, text: current }, index, actions) {
  const seen = new Set([current]);
  const buttons = sentence.wordings.found.flatMap((wording, number) => {
    const text = applied(draft.original, wording.edits, sentence.start, sentence.end);
    if (seen.has(text)) return [];
    seen.add(text);
    const shown = element("span");
    let shift = -sentence.start;
    const marks = wording.edits.map((edit) => {
      const start = edit.start + shift;
      shift += edit.after.length - edit.before.length;
      return trimmed({ start, end: edit.end + shift, className: "changed" }, text);
    });
    paint(shown, text, marks.filter((_, i) => !isSmall(wording.edits[i])));
    const source = wording.pivot
      ? `Through ${languageName(wording.pivot)}`
      : [methodName(wording.method), wording.strength].filter(Boolean).join(", ");
    const onclick = () => actions.reword(sentence, wording.edits);
    const label = element("span", { className: "reason" }, source);
    return [element("button", { name: `${index} wording-${number}`, onclick }, shown, label)];
  });
  const note = sentence.wordings.pending
    ? "Looking for wordings…"
    : !buttons.length && "No other wording was found. You can edit the rewrite by hand.";
  const hint = note && element("p", { className: "hint", role: "status" }, note);
  return element("div", { className: "wordings" }, ...buttons, hint);
}
