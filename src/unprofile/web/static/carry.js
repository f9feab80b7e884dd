// Carry the user's choices to a new draft, after the original or the settings have changed.
// The rule: what the user removed never returns by itself. In doubt it stays out, and the user is asked.

import { diff, folded, tellingWords, tokens } from "./diff.js";
import { removedBy } from "./draft.js";
import { overlap, shifted, shiftOf, surviving, touch } from "./ranges.js";

const HELD = "[…]";
/** A change of up to this many tokens is taken for a correction of the words that it replaces. */
const CORRECTION = 3;
/** Characters around an edit by which its place is known again. */
const CONTEXT = 12;

/** `facts` are words that a scan has found in facts. They, names and numbers are always guarded. */
export function carry(earlier, draft, facts = new Set()) {
  const hunks = diff(earlier.original, draft.original);
  const added = hunks.map(({ from, to }) => ({ start: from, end: to }));
  Object.assign(draft, structuredClone({ shelved: earlier.shelved, guarded: earlier.guarded, kept: earlier.kept }));

  for (const undone of surviving(earlier.proposed.filter((edit) => !edit.on), hunks)) {
    const same = draft.proposed.find((e) => ["start", "end", "after"].every((key) => e[key] === undone[key]));
    if (same) same.on = false;
  }
  for (const edit of earlier.own) {
    const moved = follow(edit, hunks, draft.original);
    if (moved) join(draft, moved);
    const isChanged = moved?.before !== edit.before;
    if (isChanged && !draft.shelved.some(({ id }) => id === edit.id)) {
      draft.shelved.push({ ...edit, ...contextOf(edit, earlier.original) });
    }
    const isNameLike = (word) => tokens(edit.before).some((t) => folded(t.word) === word && /^[\p{Lu}\p{N}]/u.test(t.word));
    for (const word of removedBy(edit)) if (isChanged || facts.has(word) || isNameLike(word)) draft.guarded.add(word);
  }
  for (const edit of [...draft.shelved]) unshelve(draft, edit, added);
  draft.refresh();
  holdBack(draft, earlier, hunks);
  return draft;
}

/** An own edit at its new place, grown over corrections and cut short by larger changes; or null. */
function follow(edit, hunks, original) {
  const met = hunks.filter((hunk) => overlap(hunk, edit));
  if (!met.length) return shifted(edit, shiftOf(edit, hunks));
  const isCorrection = ({ from, to }) => tokens(original.slice(from, to)).length <= CORRECTION;
  const [first, last] = [met[0], met.at(-1)];
  let [start, end] = [edit.start + first.from - first.start, edit.end + last.to - last.end];
  if (first.start <= edit.start) start = isCorrection(first) ? first.from : first.to;
  if (last.end >= edit.end) end = isCorrection(last) ? last.to : last.from;
  const before = original.slice(start, end);
  if (!before.trim()) return null;
  const wordsOf = (text) => text.match(/[\p{L}\p{N}]+/gu)?.join();
  const doubt = edit.doubt ?? (wordsOf(before) === wordsOf(edit.before) ? undefined : "changed");
  return { ...edit, start, end, before, doubt };
}

/** Add an edit after the others. Two that have grown over the same words become one. */
function join(draft, edit) {
  const last = draft.own.at(-1);
  if (!last || last.end <= edit.start) return draft.own.push(edit);
  last.end = Math.max(last.end, edit.end);
  last.before = draft.original.slice(last.start, last.end);
  const after = [last.after, edit.after].filter(Boolean).join(" ");
  Object.assign(last, { after, erased: [...last.erased, ...edit.erased], doubt: "changed" });
}

const contextOf = ({ start, end }, text) => ({
  lead: text.slice(Math.max(0, start - CONTEXT), start),
  trail: text.slice(end, end + CONTEXT),
});

/** Apply a shelved edit again if its words have just come back, in their old surroundings. */
function unshelve(draft, { lead, trail, ...edit }, added) {
  const others = draft.own.filter(({ id }) => id !== edit.id);
  const text = draft.original;
  for (let start = 0; start < text.length && (start = text.indexOf(edit.before, start)) >= 0; start++) {
    const place = { start, end: start + edit.before.length };
    if (!added.some((range) => touch(range, place)) || others.some((other) => overlap(other, place))) continue;
    const [hasLead, hasTrail] = [lead ? text.endsWith(lead, start) : !start, text.startsWith(trail, place.end)];
    const cutsAWord = [start, place.end].some((at) => at && /^[\p{L}\p{N}]{2}/u.test(text.slice(at - 1, at + 1)));
    if (cutsAWord || !(hasLead || (trail && hasTrail) || tokens(edit.before).length > CORRECTION)) continue;
    draft.own = [...others, { ...edit, ...place }];
    draft.shelved = draft.shelved.filter(({ id }) => id !== edit.id);
    return;
  }
}

/** The last defence: hide each guarded word that the final text would newly show. */
function holdBack(draft, earlier, hunks) {
  // A translation can move a word out from under the edit that removed it.
  const removed = new Set(draft.own.flatMap(removedBy));
  const restores = ({ before, after }) => !tellingWords(after).difference(tellingWords(before)).isDisjointFrom(removed);
  const wasShown = (edit) => earlier.edits.some((e) => e.before === edit.before && e.after === edit.after);
  if (removed.size) draft.proposed = draft.proposed.filter((edit) => !restores(edit) || wasShown(edit));
  draft.refresh();

  const guarded = [...draft.guarded];
  // Deleting a space can glue a word to its neighbour.
  const isGuarded = (word) => guarded.some((g) => word === g || (g.length > 3 && word.includes(g)));
  const exposed = ({ original, own }) =>
    tokens(original).filter((t) => isGuarded(folded(t.word)) && !own.some((e) => e.start <= t.start && t.end <= e.end));
  const shownBefore = new Set(surviving(exposed(earlier), hunks).map(({ start }) => start));
  for (const token of exposed(draft).reverse()) {
    if (!shownBefore.has(token.start)) draft.replace(draft.placeOf(token), HELD, "held back", "returned");
  }
}
