// The text tab. Each pane is a real text area over a copy of its text that carries the marks.

import { Latest, requestJson } from "./api.js";
import { editButton, sentenceWarning, showChanges } from "./changes.js";
import { byId, count, paint, showMessage } from "./dom.js";
import { Draft, accepted, isSmall } from "./draft.js";
import { inUnits, surviving, trimmed } from "./ranges.js";
import { showRemains } from "./remains.js";
import { allPivots, choices, kindName, onSettingsChange } from "./settings.js";

const EXAMPLE =
  "omg my husband and I finally tried the new bakery in Leeds and it was sooo lovely!!! 😍 " +
  "I'm 7 months pregnant, so Priya at the counter found me a chair. " +
  "The cinnamon buns are absolutely gorgeous tbh. It closes at four.";
const TYPING_PAUSE = 500;
const SCAN_PAUSE = 250;

const [original, final] = [byId("original"), byId("final")];
const drafting = new Latest((error) => fail(error, "failed"));
const scanning = new Latest((error) => {
  scan.state = "failed";
  fail(error, state);
});
const searching = new Latest((error) => {
  closeWordings();
  fail(error, state);
});

let draft = new Draft();
/** Whether `draft` belongs to the present text and settings: "ready", "working" or "failed". */
let state = "ready";
let scan = { text: "", findings: [], state: "done" };
let pointed = null;
let listTimer = 0;

const actions = {
  switch: (edit, on) => change(() => draft.switch(edit, on)),
  reword: (sentence, edits) => change(() => draft.reword(sentence, edits)),
  reset(sentence) {
    sentence.pinned = false;
    rewrite(0);
  },
  fold(sentence) {
    sentence.unfolded = !sentence.unfolded;
    show();
  },
  point(edit) {
    pointed = edit;
    showMarks();
  },
  offerWordings,
};

export function setUpEditor() {
  original.oninput = () => rewrite(TYPING_PAUSE);
  final.oninput = () => change(() => draft.type(final.value), SCAN_PAUSE);
  for (const area of [original, final]) {
    area.onkeyup = area.onclick = () => inspect(area);
    area.onpointermove = (event) => (area.title = titleAt(area, event));
  }
  byId("example").onclick = () => {
    original.value = EXAMPLE;
    original.focus();
    rewrite(0);
  };
  byId("retry").onclick = () => rewrite(0);
  byId("accept-all").onclick = () => change(() => draft.switchAll(true));
  byId("undo-all").onclick = () => change(() => draft.switchAll(false));
  byId("copy").onclick = copy;
  onSettingsChange(() => rewrite(0));
  rewrite(0);
}

function rewrite(delay) {
  const text = original.value.toWellFormed();
  showMessage(byId("text-error"), "");
  closeWordings();
  if (!text.trim()) {
    drafting.cancel();
    return adopt(new Draft());
  }
  state = "working";
  drafting.run(
    delay,
    (signal) => requestJson("/editor/draft", { json: { text, ...choices() }, signal }),
    (answer) => adopt(new Draft(text, answer)),
  );
  show(delay);
}

function adopt(fresh) {
  fresh.inherit(draft);
  [draft, state] = [fresh, "ready"];
  change(() => (pointed = null));
}

/** Make a change to the draft, and scan the text that results. */
function change(apply, delay = 0) {
  closeWordings();
  apply();
  const text = draft.text.toWellFormed();
  scan = { ...scan, text, findings: surviving(scan.findings, scan.text, text), state: "pending" };
  const json = { text, original: draft.original, profile: choices().profile };
  if (draft.original) {
    scanning.run(
      delay,
      (signal) => requestJson("/editor/scan", { json, signal }),
      (answer) => {
        scan = { ...answer, text, findings: inUnits(text, answer.findings), state: "done" };
        showMarks();
        showRemains(draft, scan, select);
      },
    );
  } else {
    scanning.cancel();
    scan = { text, findings: [], state: "done" };
  }
  show(delay);
}

/** Open a sentence's other wordings, which closes any others. The quick ones come first. */
function offerWordings(sentence) {
  const wasOpen = sentence.wordings;
  closeWordings();
  if (wasOpen) return show();
  const { start, end } = sentence;
  const text = draft.original.slice(start, end);
  const context = { before: draft.original.slice(0, start), after: draft.original.slice(end) };
  const wordings = (sentence.wordings = { found: [], pending: true });
  const search = async (signal) => {
    for (const step of [{}, ...allPivots().map((pivot) => ({ translate: true, pivot }))]) {
      const json = { text, ...context, ...choices(), ...step };
      const answer = await requestJson("/editor/wordings", { json, signal });
      for (const wording of answer.wordings) {
        wordings.found.push({ ...wording, edits: accepted(text, wording.edits, start) });
      }
      showChanges(draft, actions);
    }
  };
  searching.run(0, search, () => {
    wordings.pending = false;
    showChanges(draft, actions);
  });
  show();
}

function closeWordings() {
  searching.cancel();
  for (const sentence of draft.sentences) sentence.wordings = null;
}

function fail(error, newState) {
  state = newState;
  showMessage(byId("text-error"), error.message);
  show();
}

/** While the user types, the lists wait for `delay` ms: with a long text they are slow to draw. */
function show(delay = 0) {
  if (final.value !== draft.text) final.value = draft.text;
  final.readOnly = !draft.original;
  const kept = draft.edits.filter((edit) => edit.on).length;
  const undone = draft.edits.length - kept;
  const summary = count(kept, "edit") + (undone ? `, ${undone} undone` : "");
  const statuses = { working: "Rewriting…", failed: "Out of date", ready: summary };
  byId("status").textContent = original.value.trim() ? statuses[state] : "";
  byId("text-panel").dataset.state = state;
  byId("copy").disabled = state !== "ready" || !draft.text;
  byId("copy").textContent = "Copy";
  byId("example").hidden = Boolean(original.value);
  byId("retry").hidden = byId("text-error").hidden;
  byId("review").hidden = !draft.original;
  byId("word-count").textContent = count(original.value.match(/\S+/g)?.length ?? 0, "word");
  showInspector(byId("inspector").edit);
  showMarks();
  clearTimeout(listTimer);
  if (delay) listTimer = setTimeout(showLists, delay);
  else showLists();
}

function showLists() {
  showChanges(draft, actions);
  showRemains(draft, scan, select);
}

function showMarks() {
  const mark = ({ start, end }, edit, text, kind) => {
    const classes = [edit.on ? kind : "restored", isSmall(edit) && "small", edit === pointed && "pointed"];
    const title = edit.on ? edit.reason : `undone: ${edit.reason}`;
    return trimmed({ start, end, title, className: classes.filter(Boolean).join(" ") }, text);
  };
  const removed = draft.edits.map((edit) => mark(edit, edit, draft.original, "removed"));
  // A last line break takes up a line in a text area, but in a div only if something follows.
  paint(byId("original-marks"), `${original.value} `, surviving(removed, draft.original, original.value));
  const text = draft.text;
  const sentences = draft.placedSentences().flatMap((placed) => {
    const title = sentenceWarning(placed)?.filter(Boolean).join(": ");
    return title ? [{ ...trimmed(placed, text), className: "as-it-was", title }] : [];
  });
  paint(byId("final-marks"), `${text} `, [
    ...sentences,
    ...draft.placedEdits().map((placed) => mark(placed, placed.edit, text, "changed")),
    ...scan.findings.map((found) => ({ ...found, className: "finding", title: kindName(found.kind) })),
  ]);
}

function titleAt(area, { clientX, clientY }) {
  const marks = area.previousElementSibling;
  const under = document.elementsFromPoint(clientX, clientY);
  return under.find((node) => node.parentElement === marks)?.title ?? "";
}

/** Show the edit under the caret beneath the rewrite, with its reason and its button. */
function inspect(area) {
  const ranges = area === final ? draft.placedEdits() : draft.edits.map((edit) => ({ ...edit, edit }));
  const caret = area.selectionStart;
  const edit = state === "ready" && ranges.findLast((r) => r.start <= caret && caret <= r.end)?.edit;
  showInspector(edit);
  actions.point(edit);
}

function showInspector(edit) {
  const inspector = byId("inspector");
  const hadFocus = inspector.contains(document.activeElement);
  const present = draft.edits.includes(edit);
  inspector.edit = edit;
  inspector.replaceChildren(...(present ? [editButton(edit, "", actions)] : []));
  inspector.hidden = !present;
  byId("legend").hidden = present;
  if (hadFocus) (inspector.firstChild ?? final).focus();
}

function select({ start, end }) {
  final.focus();
  final.setSelectionRange(start, end);
}

async function copy() {
  try {
    await navigator.clipboard.writeText(draft.text);
  } catch {
    // The clipboard API is missing over plain HTTP, except on loopback.
    final.select();
    if (!document.execCommand("copy")) return;
  }
  byId("copy").textContent = "Copied";
}
