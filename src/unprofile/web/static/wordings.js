// Other wordings of one sentence.

import { request } from "./api.js";
import { diff, tellingWords } from "./diff.js";
import { element, paint } from "./dom.js";
import { removedBy } from "./draft.js";
import { trimmed } from "./ranges.js";
import { languageName, methodName, patienceFor, slowSources } from "./settings.js";

/** Add to `found` the wordings of a placed sentence, the quick ones first, calling `onMore` as they come. */
export async function searchWordings(draft, placed, choices, found, onMore, signal) {
  // A sentence that the user has edited is reworded as it now reads, or what they removed would return.
  const isEdited = placed.edits.some((edit) => edit.id);
  const [whole, { start, end }] = isEdited ? [draft.text, placed] : [draft.original, placed.sentence];
  const [before, text, after] = [whole.slice(0, start), whole.slice(start, end), whole.slice(end)].map((part) => part.toWellFormed());
  // Another method may not come upon a fact that this one hid.
  const hiding = placed.edits.filter((edit) => /masked|generalised/.test(edit.reason));
  const barred = new Set([...draft.guarded, ...[...draft.own, ...hiding].flatMap(removedBy)]).difference(tellingWords(placed.text));
  for (const source of [{}, ...slowSources()]) {
    const json = { before, text, after, ...choices, ...source };
    const { wordings } = await request("/editor/wordings", { json, signal, patience: patienceFor(source.source ? text : whole, source.source) });
    for (const wording of wordings) {
      const isNew = ![placed, ...found].some((other) => other.text.trim() === wording.text.trim());
      if (isNew && tellingWords(wording.text).isDisjointFrom(barred)) found.push(wording);
    }
    onMore();
  }
}

export function wordingList({ found, pending }, placed, index, actions) {
  const buttons = found.map(({ text, method, note, pivot }, number) => {
    const shown = element("span");
    const marks = diff(placed.text, text).map(({ from, to }) => ({ start: from, end: to, className: "changed" }));
    paint(shown, text, marks.map((mark) => trimmed(mark, text)));
    const source = pivot ? `Through ${languageName(pivot)}` : [methodName(method), note].filter(Boolean).join(", ");
    const properties = { name: `${index} wording-${number}`, onclick: () => actions.reword(placed, text) };
    return element("button", properties, shown, element("span", { className: "reason" }, source));
  });
  const news = pending ? "Looking for wordings…" : !found.length && "No other wording was found. You can edit the rewrite by hand.";
  const hint = news && element("p", { className: "hint", role: "status" }, news);
  return element("div", { className: "wordings" }, ...buttons, hint);
}
