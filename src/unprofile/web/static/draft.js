// The state of the editor: the original, the edits that the server proposes, and the user's own
// edits, which lie over those. The final text is derived from the three. Nothing here touches the page.

import { diff, tellingWords } from "./diff.js";
import { byPlace, inUnits, overlap, touch } from "./ranges.js";

export const TYPED = "your edit";

const skeleton = (text) => text.toLowerCase().replace(/[\s.,!?…'‘’"“”]/g, "");
const shown = (edit) => (edit.on ? edit.after : edit.before);
const growthOf = (edits) => edits.reduce((sum, e) => sum + shown(e).length - e.before.length, 0);
let lastId = 0;

/** Only capitals, spacing or punctuation differ. */
export const isSmall = (edit) => !edit.id && skeleton(edit.before) === skeleton(edit.after);

/** The words that an own edit takes out, with those that a rewrite had moved under it. */
export const removedBy = ({ before, after, erased = [] }) => [
  ...tellingWords(before).union(new Set(erased)).difference(tellingWords(after)),
];

export function applied(text, edits, start = 0, end = text.length) {
  let result = "";
  for (const edit of edits) {
    result += text.slice(start, edit.start) + shown(edit);
    start = edit.end;
  }
  return result + text.slice(start, end);
}

export class Draft {
  /** The user's edits, in order. Each has an `id`, and a `doubt` while the user is asked about it. */
  own = [];
  /** Own edits whose words have left the original. They apply again if those come back. */
  shelved = [];
  /** Removed words that may not return to the final text unasked. */
  guarded = new Set();
  /** Facts that the user lets stay. */
  kept = new Set();

  constructor(original = "", { edits, sentences } = { edits: [], sentences: [] }) {
    this.original = original;
    this.proposed = inUnits(original, edits).map((edit) => ({ ...edit, on: true }));
    this.judged = inUnits(original, sentences);
    this.refresh();
  }

  copy() {
    return Object.assign(new Draft(), structuredClone({ ...this }));
  }

  get text() {
    return applied(this.original, this.edits);
  }

  get doubts() {
    return this.own.filter((edit) => edit.doubt);
  }

  /** Derive `edits`, the ones in force, from the proposed and the own ones. */
  refresh() {
    this.own.sort(byPlace);
    const isCovered = (edit) => this.own.some((own) => (edit.before ? overlap : touch)(own, edit));
    this.edits = [...this.proposed.filter((edit) => !isCovered(edit)), ...this.own].sort(byPlace);
  }

  /** Each edit with its place in the final text. */
  placedEdits() {
    let shift = 0;
    return this.edits.map((edit) => {
      const start = edit.start + shift;
      shift += growthOf([edit]);
      return { edit, start, end: edit.end + shift };
    });
  }

  /** Where a range of the original lies in the final text, with the edits that overlap it. */
  placeOf(range) {
    const placed = this.placedEdits();
    const moved = (position, side) => {
      const over = placed.find(({ edit }) => edit.start < position && position < edit.end);
      const last = placed.findLast(({ edit }) => edit.end <= position && (side === "start" || edit.start < position));
      return over ? over[side] : position + (last ? last.end - last.edit.end : 0);
    };
    return { start: moved(range.start, "start"), end: moved(range.end, "end") };
  }

  /** Each sentence with its place and wording in the final text. Those that one edit spans are joined. */
  placedSentences() {
    const sentences = [];
    for (const next of this.judged) {
      const last = sentences.at(-1);
      if (!last || !this.own.some((edit) => edit.start < next.start && next.start < edit.end)) sentences.push({ ...next });
      else Object.assign(last, last.status === "rewritten" && next, { start: last.start, end: next.end });
    }
    let end = 0;
    return sentences.map((sentence) => {
      const stop = sentence === sentences.at(-1) ? Infinity : sentence.end;
      const edits = this.edits.filter((edit) => sentence.start <= edit.start && edit.start < stop);
      const text = applied(this.original, edits, sentence.start, sentence.end);
      const asItWas = text === this.original.slice(sentence.start, sentence.end) && /\p{L}/u.test(text);
      const start = end;
      end += text.length;
      return { sentence, edits, text, asItWas, start, end };
    });
  }

  /** Undoing an own edit brings back the proposed edits that it lay over. */
  switch(edit, on) {
    if (!edit.id) edit.on = on;
    else if (!on) this.#forget(edit);
    this.refresh();
  }

  switchAll(on) {
    for (const edit of this.proposed) edit.on = on;
  }

  /** Forget the user's choices among these edits. */
  reset(edits) {
    for (const edit of edits) this.switch(edit, !edit.id);
  }

  /** Answer the question about an own edit: let it hold, or give way to the original. */
  settle(edit, holds) {
    if (holds) delete edit.doubt;
    else this.switch(edit, false);
  }

  /** Record whatever turns the final text into `typed`, as own edits. */
  type(typed, reason = TYPED) {
    for (const { start, end, from, to } of diff(this.text, typed).reverse()) {
      this.replace({ start, end }, typed.slice(from, to), reason);
    }
  }

  /** Replace a range of the final text. The new edit takes in the edits that the range meets. */
  replace(range, insert, reason, doubt) {
    const [text, placed] = [this.text, this.placedEdits()];
    // A proposed insertion beside the new edit would be covered by it, so that is taken in too.
    const meets = (p, span) => (p.edit.id || !p.edit.before ? touch : overlap)(p, span);
    let [{ start, end }, met] = [range, []];
    for (let more; (more = placed.filter((p) => meets(p, { start, end }))).length > met.length; met = more) {
      [start, end] = [Math.min(start, more[0].start), Math.max(end, more.at(-1).end)];
    }
    const first = met.length ? placed.indexOf(met[0]) : placed.filter((p) => p.end <= start).length;
    const stop = met.length ? placed.indexOf(met.at(-1)) + 1 : first;
    const [from, to] = [start - growthOf(this.edits.slice(0, first)), end - growthOf(this.edits.slice(0, stop))];
    const taken = this.edits.slice(first, stop).filter((edit) => edit.id);
    const after = text.slice(start, range.start) + insert + text.slice(range.end, end);
    const expected = text.slice(0, start) + after + text.slice(end);

    this.own = this.own.filter((edit) => !taken.includes(edit));
    this.shelved = this.shelved.filter(({ id }) => !taken.some((edit) => edit.id === id));
    this.refresh();
    // Typing the proposed wording back leaves no edit of one's own.
    if (this.text === expected) return;
    const before = this.original.slice(from, to);
    const moved = tellingWords(text.slice(range.start, range.end)).intersection(tellingWords(this.original));
    const erased = [...taken.flatMap((edit) => edit.erased), ...moved];
    this.own.push({ id: ++lastId, start: from, end: to, before, after, erased, reason, on: true, doubt });
    this.refresh();
  }

  #forget(edit) {
    const isOther = ({ id }) => id !== edit.id;
    [this.own, this.shelved] = [this.own.filter(isOther), this.shelved.filter(isOther)];
    for (const word of removedBy(edit)) this.guarded.delete(word);
  }
}
