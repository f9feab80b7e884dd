// The list of sentences, each with its edits and its other wordings.

import { byId, count, element, keepingFocus } from "./dom.js";
import { isSmall } from "./draft.js";
import { wordingList } from "./wordings.js";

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

export function showChanges(draft, opened, actions) {
  const list = byId("sentences");
  const items = draft.placedSentences().map((placed, i) => sentenceItem(placed, i, opened, actions));
  keepingFocus(list, () => list.replaceChildren(...items));
  const proposed = draft.edits.filter((edit) => !edit.id);
  byId("accept-all").ariaDisabled = proposed.every((edit) => edit.on);
  byId("undo-all").ariaDisabled = proposed.every((edit) => !edit.on);
}

function sentenceItem(placed, index, opened, actions) {
  const { edits, text } = placed;
  const [wordings, unfolded] = [opened.wordings?.index === index && opened.wordings, opened.small.has(index)];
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
      ariaExpanded: unfolded,
      title: "Capitals, spacing and punctuation",
      onclick: () => actions.fold(index),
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
      edits.some((edit) => edit.id || !edit.on) &&
        button("Reset", () => actions.reset(edits), { title: "Forget your choices here" }),
      button("Other wordings", () => actions.offerWordings(placed, index), {
        ariaExpanded: Boolean(wordings),
      }),
    ),
    element(
      "div",
      { className: "edits" },
      warning && element("span", { className: "badge warning" }, warning.filter(Boolean).join(": ")),
      ...buttons(edits.filter((edit) => !isSmall(edit))),
      small.length && fold,
      ...buttons(unfolded ? small : []),
    ),
    wordings && wordingList(wordings, placed, index, actions),
  );
}
