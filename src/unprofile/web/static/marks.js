// Each pane is a real text area over a copy of its text that carries the marks.

import { sentenceWarning } from "./changes.js";
import { diff } from "./diff.js";
import { byId, paint } from "./dom.js";
import { isSmall } from "./draft.js";
import { surviving, trimmed } from "./ranges.js";
import { factName } from "./settings.js";

/** `pointed` is the edit under the pointer or the caret. */
export function showMarks(draft, findings, pointed) {
  const mark = ({ start, end }, edit, text, kind) => {
    const classes = [edit.on ? kind : "restored", isSmall(edit) && "small", edit === pointed && "pointed"];
    const title = edit.on ? edit.reason : `undone: ${edit.reason}`;
    return trimmed({ start, end, title, className: classes.filter(Boolean).join(" ") }, text);
  };
  const [typed, text] = [byId("original").value, draft.text];
  const removed = draft.edits.map((edit) => mark(edit, edit, draft.original, "removed"));
  // A last line break takes up a line in a text area, but in a div only if something follows.
  paint(byId("original-marks"), `${typed} `, surviving(removed, diff(draft.original, typed)));
  const sentences = draft.placedSentences().flatMap((placed) => {
    const title = sentenceWarning(placed)?.filter(Boolean).join(": ");
    return title ? [{ ...trimmed(placed, text), className: "as-it-was", title }] : [];
  });
  paint(byId("final-marks"), `${text} `, [
    ...sentences,
    ...draft.placedEdits().map((placed) => mark(placed, placed.edit, text, "changed")),
    ...findings.map((found) => ({ ...found, className: "finding", title: factName(found) })),
  ]);
}

export function titleAt(area, { clientX, clientY }) {
  const under = document.elementsFromPoint(clientX, clientY);
  return under.find((node) => node.parentElement === area.previousElementSibling)?.title ?? "";
}

/** Select a range of the rewrite, and scroll to it. A text area as tall as its text would not. */
export function reveal({ start, end }) {
  byId("final").focus({ preventScroll: true });
  byId("final").setSelectionRange(start, end);
  const nodes = document.createTreeWalker(byId("final-marks"), NodeFilter.SHOW_TEXT);
  let offset = start;
  while (nodes.nextNode() && offset >= nodes.currentNode.length) offset -= nodes.currentNode.length;
  const range = new Range();
  range.setStart(nodes.currentNode, offset);
  range.setEnd(nodes.currentNode, offset + 1);
  const { top, bottom } = range.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) scrollBy(0, top - innerHeight / 3);
}
