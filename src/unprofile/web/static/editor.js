// The text tab. The server decides everything: the page sends it the text, the last draft and one
// action, and draws the answer.

import { Alert } from "./alert.js";
import { Latest, request } from "./api.js";
import { byId, count } from "./dom.js";
import { closeMenu, openMenu, showOptions } from "./menu.js";
import { showMarks, showReview } from "./review.js";
import { languageName, methodName, patienceFor, Settings, slowSources } from "./settings.js";

const EXAMPLE =
  "omg my husband and I finally tried the new bakery in Leeds and it was sooo lovely!!! 😍 " +
  "I'm 7 months pregnant, so Priya at the counter found me a chair. I'm a nurse, and I had " +
  "been on my feet all night. The cinnamon buns are absolutely gorgeous tbh.";
const TYPING_PAUSE = 350;
const NOTHING = { final: "", spots: [], sentences: [], pieces: { original: [], final: [] } };

const [original, final] = [byId("original"), byId("final")];
const alert = new Alert("text-error");
const drafting = new Latest((error) => {
  alert.show(error, () => update());
  showState("failed");
});
let asking = null;
let settings;
/** The server's last answer. */
let view = NOTHING;
/** The draft to go on from. It waits while the text is empty, in case that is pasted back. */
let draft;
let [past, future] = [[], []];
/** What the server has yet to hear of. It stays until an answer comes, so a retry repeats it. */
let pending = {};
let selection = null;

export const hasText = () => Boolean(original.value.trim());
const isReady = () => byId("text-panel").dataset.state === "ready";
const wellFormed = (area) => area.value.toWellFormed();

export function setUpEditor() {
  settings = new Settings("text-settings");
  settings.form.addEventListener("change", () => update());
  original.onbeforeinput = () => {
    const { value, selectionStart, selectionEnd } = original;
    if (!(value.slice(0, selectionStart) + value.slice(selectionEnd)).trim()) pending.is_pasted_over = true;
  };
  original.oninput = ({ inputType }) => update(inputType === "insertFromPaste" ? 0 : TYPING_PAUSE);
  final.oninput = () => act({ typed: wellFormed(final) }, TYPING_PAUSE);
  // The browser's own history of a text area ends whenever a script changes its text.
  final.onbeforeinput = (event) => {
    if (event.inputType.startsWith("history")) travel(event.inputType === "historyRedo", event);
  };
  document.addEventListener("keydown", (event) => {
    const isOurs = !byId("text-panel").hidden && !event.target.matches("#original, #token") && (event.ctrlKey || event.metaKey);
    if (isOurs && /^[yz]$/i.test(event.key)) travel(event.shiftKey || event.key === "y", event);
  });
  // The first click may have moved the page, so the second would land on something else.
  byId("text-panel").addEventListener("click", (event) => {
    if (event.detail > 1 && !event.target.closest("#undo, #redo")) event.stopPropagation();
  }, true);
  document.addEventListener("selectionchange", noteSelection);
  // That event comes late, and a quick Tab may have moved the focus by then.
  original.onkeydown = final.onkeydown = noteSelection;
  original.onpointerdown = final.onpointerdown = () => (selection = null);
  byId("hide").onclick = () => {
    const area = byId(selection.pane);
    area.selectionStart = area.selectionEnd;
    act({ hide: selection });
    area.focus();
  };
  byId("example").onclick = () => startAfresh(EXAMPLE);
  byId("new").onclick = () => startAfresh("");
  byId("undo").onclick = (event) => travel(false, event);
  byId("redo").onclick = (event) => travel(true, event);
  byId("copy").onclick = copy;
  update();
}

function startAfresh(text) {
  original.focus();
  original.select();
  // Unlike setting the value, this leaves the old text to Ctrl+Z.
  document.execCommand(text ? "insertText" : "delete", false, text);
  [draft, pending, past, future] = [undefined, {}, [], []];
  update();
}

function act(action, delay = 0) {
  pending.action = action;
  update(delay);
}

function travel(forward, event) {
  event.preventDefault();
  const [from, to] = forward ? [future, past] : [past, future];
  if (!hasText() || !(from.length || pending.action)) return;
  if (!pending.action) {
    to.push(draft);
    draft = from.pop();
  }
  delete pending.action;
  update();
}

function update(delay = 0) {
  alert.clear();
  asking?.cancel();
  closeMenu();
  if (!hasText()) {
    drafting.cancel();
    return show(NOTHING);
  }
  const json = { text: wellFormed(original), draft, ...pending, ...settings.choices };
  const ask = (signal) => request("/editor/draft", { json, signal, patience: patienceFor(json.text, json.method) });
  drafting.run(delay, ask, (answer) => {
    if (answer.is_new) [past, future] = [[], []];
    else if (json.action) [past, future] = [[...past, draft], []];
    [draft, pending] = [answer.draft, {}];
    show(answer);
  });
  showState("working");
}

function show(answer) {
  view = answer;
  if (final.value !== view.final) {
    const fromEnd = final.value.length - final.selectionEnd;
    final.value = view.final;
    final.selectionStart = final.selectionEnd = Math.max(0, view.final.length - fromEnd);
  }
  selection = null;
  showReview(view, { act: (action) => isReady() && act(action), openSpot, openWordings });
  showState("ready");
}

function showState(state) {
  const tally = (wanted) => view.spots.filter((spot) => spot.state === wanted).length;
  const statuses = { working: "Rewriting…", failed: "Out of date", ready: `${count(tally("hidden"), "fact")} hidden` };
  byId("text-panel").dataset.state = state;
  byId("status").textContent = hasText() ? statuses[state] : "";
  // Typing is compared with the draft, so the pane must show that draft, with no other action waiting.
  const isChoosing = pending.action && pending.action.typed !== wellFormed(final);
  final.readOnly = view === NOTHING || draft !== view.draft || Boolean(isChoosing);
  Object.assign(byId("copy"), { disabled: state !== "ready" || !view.final, textContent: "Copy" });
  byId("copy-note").textContent = tally("check") ? `${tally("check")} to check` : "";
  byId("undo").ariaDisabled = !hasText() || !(past.length || pending.action);
  byId("redo").ariaDisabled = !hasText() || !future.length;
  byId("example").hidden = Boolean(original.value);
  byId("new").hidden = !original.value;
  byId("word-count").textContent = count(original.value.match(/\S+/g)?.length ?? 0, "word");
  for (const area of [original, final]) showMarks(area, view, openSpot);
  noteSelection();
}

/** The selection outlasts the focus, so that Tab can reach the button. */
function noteSelection() {
  const area = [original, final].find((each) => each === document.activeElement);
  const [text, start, end] = area ? [wellFormed(area), area.selectionStart, area.selectionEnd] : [""];
  const words = text.slice(start, end);
  if (/[\p{L}\p{N}]/u.test(words)) selection = { pane: area.id, lead: text.slice(0, start), words, trail: text.slice(end) };
  else if (area && area.id === selection?.pane) selection = null;
  byId("hide").textContent = `Hide “${selection?.words.trim()}”`;
  byId("selected").hidden = !(selection && isReady());
  byId("tip").hidden = !byId("selected").hidden;
}

/** Run a search for a menu's options. If it fails, "Try again" runs the same one. */
function search(ask, use) {
  asking?.cancel();
  alert.clear();
  asking = new Latest((error) => {
    closeMenu();
    alert.show(error, () => search(ask, use));
  });
  asking.run(0, ask, use);
}

function openSpot(number, anchor) {
  if (!isReady()) return;
  const { before, after, note, fact, options } = view.spots[number];
  const open = (offered) => {
    openMenu(anchor, `“${before.trim() || after.trim()}”: ${note}`, act);
    showOptions(offered);
  };
  if (fact === null) return open(options);
  search((signal) => request("/editor/fact", { json: { draft, fact, ...settings.choices }, signal }), open);
}

function openWordings(sentence, anchor) {
  if (!isReady()) return;
  const ask = async (signal) => {
    const found = [];
    openMenu(anchor, "Other wordings", act, () => asking.cancel());
    for (const from of [{}, ...slowSources()]) {
      showOptions(found, "Looking for wordings…");
      const json = { draft, sentence, ...settings.choices, ...from };
      const options = await request("/editor/wordings", { json, signal, patience: patienceFor(view.sentences[sentence].text, from.source) });
      const named = from.source && { title: from.pivot ? `Through ${languageName(from.pivot)}` : methodName(from.source) };
      found.push(...options.filter(({ words }) => !found.some((other) => other.words === words)).map((option) => ({ ...option, ...named })));
    }
    return found;
  };
  search(ask, (found) => showOptions(found, found.length ? "" : "No other wording was found. You can edit the rewrite by hand."));
}

async function copy() {
  try {
    await navigator.clipboard.writeText(view.final);
  } catch {
    // The clipboard API is missing over plain HTTP, except on loopback.
    final.select();
    if (!document.execCommand("copy")) return;
  }
  byId("copy").textContent = "Copied";
}
