// The state of the editor: the original, and edits that can each be on or off.
// The final text is always derived from those two. Nothing here touches the page.

import { difference, inUnits, shifted, surviving } from "./ranges.js";

// Surrogates count as letters, so that widening to whole words never splits an emoji.
const WORD_PART = /[\p{L}\p{N}\p{M}\p{Cs}'’]/u;
const skeleton = (text) => text.toLowerCase().replace(/[\s.,!?…'‘’"“”]/g, "");
const shown = (edit) => (edit.on ? edit.after : edit.before);
const growthOf = (edits) => edits.reduce((sum, e) => sum + shown(e).length - e.before.length, 0);

/** Only capitals, spacing or punctuation differ. */
export const isSmall = (edit) => !edit.byHand && skeleton(edit.before) === skeleton(edit.after);

export function applied(text, edits, start = 0, end = text.length) {
  let result = "";
  for (const edit of edits) {
    result += text.slice(start, edit.start) + shown(edit);
    start = edit.end;
  }
  return result + text.slice(start, end);
}

/** The server's edits of `text`, which starts at `shift` of the original. */
export const accepted = (text, edits, shift = 0) =>
  inUnits(text, edits, shift).map((edit) => ({ ...edit, on: true }));

export class Draft {
  /** Sentences cover the whole original, and no edit crosses from one to the next. */
  constructor(original = "", { edits, sentences } = { edits: [], sentences: [] }) {
    this.original = original;
    this.edits = accepted(original, edits);
    this.sentences = inUnits(original, sentences);
  }

  get text() {
    return applied(this.original, this.edits);
  }

  editsOf(sentence) {
    const end = sentence === this.sentences.at(-1) ? Infinity : sentence.end;
    return this.edits.filter((edit) => sentence.start <= edit.start && edit.start < end);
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

  /** Each sentence with its place and wording in the final text. */
  placedSentences() {
    let end = 0;
    return this.sentences.map((sentence) => {
      const edits = this.editsOf(sentence);
      const text = applied(this.original, edits, sentence.start, sentence.end);
      const source = this.original.slice(sentence.start, sentence.end);
      const asItWas = text === source && /\p{L}/u.test(text);
      const start = end;
      end += text.length;
      return { sentence, edits, text, asItWas, start, end };
    });
  }

  /** Undoing a manual edit brings back the edits that it wrote over. */
  switch(edit, on) {
    if (!this.edits.includes(edit)) return;
    this.#pin(edit);
    if (edit.byHand && !on) this.edits.splice(this.edits.indexOf(edit), 1, ...edit.replaced);
    else edit.on = on;
  }

  switchAll(on) {
    for (const edit of this.edits.filter((e) => !e.byHand && e.on !== on)) this.switch(edit, on);
  }

  reword(sentence, edits) {
    const old = new Set(this.editsOf(sentence));
    this.#merge(this.edits.filter((edit) => !old.has(edit)), edits);
    Object.assign(sentence, { pinned: true, status: "rewritten", reason: "" });
  }

  /** Record whatever turns the present final text into `typed` as one manual edit. */
  type(typed) {
    const text = this.text;
    if (typed === text) return;
    let { start, end, growth } = difference(text, typed);
    while (start > 0 && WORD_PART.test(text[start - 1])) start--;
    while (end < text.length && WORD_PART.test(text[end])) end++;

    const placed = this.placedEdits();
    const isHit = (p) =>
      p.edit.byHand ? p.start <= end && p.end >= start : p.start < end && p.end > start;
    let first = placed.findIndex(isHit);
    let stop = placed.findLastIndex(isHit) + 1;
    if (first < 0) {
      first = stop = placed.filter((p) => p.end <= start).length;
    } else {
      start = Math.min(start, placed[first].start);
      end = Math.max(end, placed[stop - 1].end);
    }

    const from = start - growthOf(this.edits.slice(0, first));
    const to = end - growthOf(this.edits.slice(0, stop));
    const replaced = this.edits.slice(first, stop).flatMap((e) => (e.byHand ? e.replaced : [e]));
    const edit = {
      start: from,
      end: to,
      before: this.original.slice(from, to),
      after: typed.slice(start, end + growth),
      reason: "your edit",
      on: true,
      byHand: true,
      replaced,
    };
    const typedBack = edit.after === applied(this.original, replaced, from, to);
    this.edits.splice(first, stop - first, ...(typedBack ? replaced : [edit]));
    this.#pin(edit);
  }

  /** Keep what the user decided in `earlier`, in each sentence that still reads the same. */
  inherit(earlier) {
    const decided = earlier.sentences
      .filter((sentence) => sentence.pinned)
      .map((sentence) => ({ ...sentence, was: sentence.start, edits: earlier.editsOf(sentence) }));
    for (const kept of surviving(decided, earlier.original, this.original)) {
      if (this.#goesOnAfter(kept.end)) continue;
      const move = (edit) => ({
        ...shifted(edit, kept.start - kept.was),
        replaced: edit.replaced?.map(move),
      });
      // An insertion at either end would double one that the kept edits already make.
      const isOutside = (e) =>
        e.start === e.end
          ? e.start < kept.start || e.start > kept.end
          : e.end <= kept.start || e.start >= kept.end;
      this.#merge(this.edits.filter(isOutside), kept.edits.map(move));
      Object.assign(this.#pin(kept), { status: kept.status, reason: kept.reason });
    }
  }

  /** Whether more words follow in the same sentence, as when the user was still typing it. */
  #goesOnAfter(position) {
    const sentence = this.sentences.find(({ end }) => end >= position);
    const rest = this.original.slice(position, sentence.end);
    return /[\p{L}\p{N}]/u.test(rest) && !/[.!?\n]\s*$/.test(this.original.slice(0, position));
  }

  #merge(edits, others) {
    this.edits = [...edits, ...others].sort((a, b) => a.start - b.start || a.end - b.end);
  }

  /** Join the sentences that `range` touches, and mark them as decided by the user. */
  #pin({ start, end }) {
    const first = this.sentences.findLastIndex((sentence) => sentence.start <= start);
    const last = Math.max(first, this.sentences.findLastIndex((sentence) => sentence.start < end));
    const joined = this.sentences.slice(first, last + 1);
    const { status, reason } = joined.find((s) => s.status !== "rewritten") ?? joined[0];
    this.sentences.splice(first + 1, last - first);
    return Object.assign(joined[0], { end: joined.at(-1).end, pinned: true, status, reason });
  }
}
