// Undo and redo for the rewrite. A step is one press of a button, or one typed or deleted word.

const MAX_STEPS = 200;

export class History {
  past = [];
  future = [];
  /** The kind of typing that the last step holds, while more of it may join that step. */
  #run = null;

  /** Call before a change. `input` is the InputEvent, if the change is typing. */
  record(draft, input) {
    const kind = input?.inputType;
    const isKey = /^(insertText|insertCompositionText|deleteContent)/.test(kind ?? "");
    if (!isKey || kind !== this.#run) this.past = [...this.past.slice(1 - MAX_STEPS), draft.copy()];
    const endsWord = isKey && /\s/.test(input.data ?? draft.text[input.target.selectionStart] ?? "");
    this.#run = isKey && !endsWord ? kind : null;
    this.future = [];
  }

  /** The caret has moved, so further typing is another step. */
  endRun() {
    this.#run = null;
  }

  /** The draft to go back to, or with `forward` to go on to; undefined if there is none. */
  travel(draft, forward) {
    const [from, to] = forward ? [this.future, this.past] : [this.past, this.future];
    this.endRun();
    if (from.length) to.push(draft.copy());
    return from.pop();
  }
}
