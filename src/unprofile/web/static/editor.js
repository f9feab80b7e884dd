// The text tab.

import { Alert } from "./alert.js";
import { Latest, request } from "./api.js";
import { carry } from "./carry.js";
import { editButton, showChanges } from "./changes.js";
import { diff, tellingWords } from "./diff.js";
import { byId, count } from "./dom.js";
import { Draft } from "./draft.js";
import { History } from "./history.js";
import { reveal, showMarks, titleAt } from "./marks.js";
import { inCodePoints, inUnits, overlap, surviving } from "./ranges.js";
import { factKey, openFacts, showDoubts, showRemains } from "./remains.js";
import { patienceFor, Settings } from "./settings.js";
import { searchWordings } from "./wordings.js";

const EXAMPLE =
  "omg my husband and I finally tried the new bakery in Leeds and it was sooo lovely!!! 😍 " +
  "I'm 7 months pregnant, so Priya at the counter found me a chair. " +
  "The cinnamon buns are absolutely gorgeous tbh. It closes at four.";
const TYPING_PAUSE = 500;
const SCAN_PAUSE = 250;

const [original, final] = [byId("original"), byId("final")];
const alert = new Alert("text-error");
const history = new History();
const fail = (error) => {
  if (state === "working") state = "failed";
  if (scan.state === "pending") scan.state = "failed";
  closeWordings();
  alert.show(error, () => rewrite(0));
  show();
};
const [drafting, scanning, searching, hiding] = Array.from({ length: 4 }, () => new Latest(fail));
/** Every word that a scan has found in a fact. */
const factWords = new Set();
/** What is open in the list of changes: one sentence's wordings, and the small edits of any. */
const opened = { wordings: null, small: new Set() };

let settings;
let draft = new Draft();
/** The last draft of a text, whose choices wait while the left pane is empty. */
let parked = draft;
/** Whether `draft` belongs to the present text and settings: "ready", "working" or "failed". */
let state = "ready";
let scan = { text: "", findings: [], state: "done" };
let pointed = null;
let listTimer = 0;

const actions = {
  switch: (edit, on) => act(() => draft.switch(edit, on)),
  settle: (edit, holds) => act(() => draft.settle(edit, holds)),
  reset: (edits) => act(() => draft.reset(edits)),
  reword: ({ start, end }, text) => act(() => draft.type(draft.text.slice(0, start) + text + draft.text.slice(end), "your wording")),
  fold(index) {
    if (!opened.small.delete(index)) opened.small.add(index);
    show();
  },
  point(edit) {
    pointed = edit;
    showMarks(draft, scan.findings, pointed);
  },
  offerWordings,
  remedy,
  reveal,
};

export const hasText = () => Boolean(original.value.trim());

export function setUpEditor() {
  settings = new Settings("text-settings");
  original.oninput = () => rewrite(TYPING_PAUSE);
  final.oninput = (event) => {
    history.record(draft, event);
    change(() => draft.type(final.value), SCAN_PAUSE);
  };
  // The browser's own history of a text area ends whenever a button changes its text.
  final.onbeforeinput = (event) => {
    if (event.inputType.startsWith("history")) travel(event.inputType === "historyRedo", event);
  };
  document.addEventListener("keydown", (event) => {
    if (/^(Arrow|Home|End|Page)/.test(event.key)) history.endRun();
    const isOurs = !byId("text-panel").hidden && !event.target.matches("#original, #token") && (event.ctrlKey || event.metaKey);
    if (isOurs && /^[yz]$/i.test(event.key)) travel(event.shiftKey || event.key === "y", event);
  });
  final.onpointerdown = () => history.endRun();
  for (const area of [original, final]) {
    area.onkeyup = area.onclick = () => inspect(area);
    area.onpointermove = (event) => (area.title = titleAt(area, event));
  }
  byId("example").onclick = () => {
    original.value = EXAMPLE;
    original.focus();
    rewrite(0);
  };
  byId("undo").onclick = (event) => travel(false, event);
  byId("redo").onclick = (event) => travel(true, event);
  byId("accept-all").onclick = () => act(() => draft.switchAll(true));
  byId("undo-all").onclick = () => act(() => draft.switchAll(false));
  byId("copy").onclick = copy;
  settings.form.addEventListener("change", () => rewrite(0));
  rewrite(0);
}

function rewrite(delay) {
  const text = original.value.toWellFormed();
  alert.clear();
  closeWordings();
  hiding.cancel();
  if (draft.original) parked = draft;
  if (!text.trim()) {
    drafting.cancel();
    state = "ready";
    return change(() => (draft = new Draft()));
  }
  state = "working";
  const json = { text, ...settings.choices };
  const ask = (signal) => request("/editor/draft", { json, signal, patience: patienceFor(text, json.method) });
  drafting.run(delay, ask, (answer) => adopt(carry(draft.original ? draft : parked, new Draft(text, answer), factWords)));
  show(delay);
}

function adopt(fresh) {
  // The server has masked the original. The user's own edits lie over that, and are masked next.
  state = fresh.own.length ? "working" : "ready";
  change(() => ([draft, pointed] = [fresh, null]));
  if (state === "working") maskOwnEdits();
}

function maskOwnEdits() {
  const [text, style] = [draft.text, settings.choices.mask_as];
  const undone = draft.placedEdits().filter(({ edit }) => !edit.on);
  const ask = async (signal) => {
    const isWanted = (fact) => !undone.some((edit) => overlap(edit, fact));
    const facts = openFacts(draft, (await scanOf(text, signal)).toHide).filter(isWanted);
    return facts.length ? hidden(text, facts, style, signal) : text;
  };
  drafting.run(0, ask, (masked) => {
    if (draft.text !== text) return maskOwnEdits();
    state = "ready";
    change(() => draft.type(masked, "masked"));
  });
}

async function scanOf(text, signal) {
  const json = { text: text.toWellFormed(), original: draft.original, ...settings.choices };
  const answer = await request("/editor/scan", { json, signal });
  const quoted = (facts) => inUnits(text, facts).map((fact) => ({ ...fact, text: text.slice(fact.start, fact.end) }));
  const findings = quoted(answer.findings);
  for (const word of findings.flatMap((fact) => [...tellingWords(fact.text)])) factWords.add(word);
  return { signal: answer.signal, text, findings, toHide: quoted(answer.to_hide), state: "done" };
}

/** The text with these of its facts hidden in a style of masking, or removed. */
async function hidden(text, facts, style, signal) {
  const starts = facts.map(({ start }) => inCodePoints(text, start));
  const json = { text: text.toWellFormed(), starts, style, ...settings.choices };
  return (await request("/editor/hide", { json, signal })).text;
}

function remedy(name, facts) {
  if (name === "Keep") return act(() => facts.forEach((fact) => draft.kept.add(factKey(fact))));
  if (name === "Reopen") return act(() => facts.forEach((fact) => draft.kept.delete(factKey(fact))));
  const [style, reason] = { Generalise: ["general", "generalised"], Mask: ["label", "masked"], Remove: ["removed", "removed"] }[name];
  const text = draft.text;
  hiding.run(0, (signal) => hidden(text, facts, style, signal), (changed) => act(() => draft.type(changed, reason)));
}

function travel(forward, event) {
  event.preventDefault();
  const saved = draft.original && history.travel(draft, forward);
  if (!saved) return;
  const [before, fresh] = [draft.text, draft.copy()];
  fresh.own = [];
  fresh.switchAll(true);
  change(() => (draft = carry(saved, fresh, factWords)));
  const caret = diff(before, draft.text).at(-1)?.to;
  if (caret !== undefined) final.setSelectionRange(caret, caret);
}

/** A change by a button, which is one step of the history. */
function act(apply) {
  history.record(draft);
  change(apply);
}

/** Make a change to the draft, and scan the text that results. */
function change(apply, delay = 0) {
  closeWordings();
  hiding.cancel();
  apply();
  const text = draft.text;
  scan = { ...scan, text, findings: surviving(scan.findings, diff(scan.text, text)), state: "pending" };
  scanning.run(delay, (signal) => (draft.original ? scanOf(text, signal) : { text, findings: [], state: "done" }), (answer) => {
    scan = answer;
    if (state === "ready") alert.clear();
    show();
  });
  show(delay);
}

/** Open a sentence's other wordings, which closes any others. */
function offerWordings(placed, index) {
  const wasOpen = opened.wordings?.index === index;
  closeWordings();
  if (!wasOpen) {
    const wordings = (opened.wordings = { index, found: [], pending: true });
    const search = (signal) => searchWordings(draft, placed, settings.choices, wordings.found, show, signal);
    searching.run(0, search, () => {
      wordings.pending = false;
      show();
    });
  }
  show();
}

function closeWordings() {
  searching.cancel();
  opened.wordings = null;
}

/** While the user types, the lists wait for `delay` ms: with a long text they are slow to draw. */
function show(delay = 0) {
  if (final.value !== draft.text) final.value = draft.text;
  final.readOnly = !draft.original;
  const made = draft.edits.filter((edit) => edit.on).length;
  const undone = draft.edits.length - made;
  const summary = count(made, "edit") + (undone ? `, ${undone} undone` : "");
  const statuses = { working: "Rewriting…", failed: "Out of date", ready: summary };
  byId("status").textContent = hasText() ? statuses[state] : "";
  byId("text-panel").dataset.state = state;
  byId("copy").disabled = state !== "ready" || !draft.text || draft.doubts.length > 0;
  if (byId("copy").copied !== draft.text) byId("copy").textContent = "Copy";
  byId("copy-note").textContent = copyNote();
  byId("undo").ariaDisabled = !draft.original || !history.past.length;
  byId("redo").ariaDisabled = !draft.original || !history.future.length;
  byId("example").hidden = Boolean(original.value);
  byId("review").hidden = !draft.original;
  byId("word-count").textContent = count(original.value.match(/\S+/g)?.length ?? 0, "word");
  showInspector(byId("inspector").edit);
  showMarks(draft, scan.findings, pointed);
  showDoubts(draft, actions);
  clearTimeout(listTimer);
  if (delay) listTimer = setTimeout(showLists, delay);
  else showLists();
}

function copyNote() {
  const facts = openFacts(draft, scan.findings);
  const open = facts.filter((fact) => !fact.is_unsure).length;
  if (draft.doubts.length) return "Answer first";
  if (open) return `${count(open, "fact")} ${open === 1 ? "remains" : "remain"}`;
  if (facts.length) return `${facts.length} to check`;
  return scan.state === "failed" ? "Not scanned" : "";
}

function showLists() {
  showChanges(draft, opened, actions);
  showRemains(draft, scan, actions);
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

async function copy() {
  const text = draft.text;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // The clipboard API is missing over plain HTTP, except on loopback.
    final.select();
    if (!document.execCommand("copy")) return;
  }
  Object.assign(byId("copy"), { textContent: "Copied", copied: text });
}
