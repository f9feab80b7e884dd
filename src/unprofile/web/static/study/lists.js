// The review: who is who, every text, and the sample. The server searches, and sends a page at a time.

import { byId, count, element } from "../dom.js";

const TYPING_PAUSE = 120;
const NOUNS = { entities: "line", texts: "text", sample: "text" };
const [search, only, items] = [byId("search"), byId("only"), byId("items")];
const current = () => byId("lists").querySelector(":checked").value;
let getJob;
let [page, typing] = [0, 0];
/** The lines on show, by list and id. They are kept and refilled, so that typing and focus last. */
let lines = new Map();

export function setUpLists(jobGetter) {
  getJob = jobGetter;
  byId("lists").onchange = () => open(current());
  only.onchange = () => showPage(0);
  search.oninput = () => {
    clearTimeout(typing);
    if (only.selectedOptions[0].hidden) only.value = "";
    typing = setTimeout(showPage, TYPING_PAUSE, 0);
  };
  for (const [id, step] of [["earlier", -1], ["later", 1]]) {
    byId(id).onclick = async () => {
      if (byId(id).ariaDisabled === "true") return;
      await showPage(page + step);
      byId("checking").focus();
      byId("checking").scrollIntoView();
    };
  }
  byId("adding").onsubmit = (event) => {
    event.preventDefault();
    const [words, kind] = byId("adding").elements;
    correct({ of: "added", id: words.value.trim(), kind: kind.value });
    words.value = "";
  };
}

function open(list, oneText = "") {
  byId("lists").querySelector(`[value=${list}]`).checked = true;
  only.lastElementChild.value = oneText;
  [search.value, only.value] = ["", oneText];
  return showPage(0);
}

function correct(change) {
  getJob().tell("/corrections", change);
  showPage();
}

export function clearLists() {
  lines.clear();
  items.replaceChildren();
  byId("added").replaceChildren();
  [search.value, only.value, page] = ["", "", 0];
}

export function showPage(wanted = page) {
  const list = current();
  const query = new URLSearchParams({ search: search.value.toWellFormed(), only: only.value, page: (page = wanted) });
  return getJob().ask(`/${list}?${query}`, {}, (answer) => {
    for (const node of byId("checking").querySelectorAll("[data-for]")) node.hidden = !node.dataset.for.includes(list);
    lines = new Map(answer.items.map((item) => {
      const key = `${list} ${item.id}`;
      const line = lines.get(key) ?? { entities: entityLine, texts: textLine, sample: sampleLine }[list](item.id);
      line.fill(item);
      return [key, line];
    }));
    const [nodes, focused] = [[...lines.values()].map(({ node }) => node), document.activeElement];
    if (nodes.length !== items.children.length || nodes.some((node, at) => node !== items.children[at])) items.replaceChildren(...nodes);
    if (items.contains(focused)) focused.focus();
    page = answer.page;
    items.className = list;
    byId("earlier").ariaDisabled = page === 0;
    byId("later").ariaDisabled = page + 1 === answer.pages;
    const read = list === "sample" ? ` You have read ${answer.read}.` : "";
    byId("found").textContent = `Page ${page + 1} of ${answer.pages}, ${count(answer.total, NOUNS[list])} in all.${read}`;
    if (list === "entities") showAdditions(answer);
  });
}

function showAdditions({ added, kinds, well_known: wellKnown }) {
  const { kind } = byId("adding").elements;
  if (!kind.length) kind.append(...kinds.map((name) => new Option(name)));
  const remove = (id) => element("button", { className: "quiet", ariaLabel: `Stop hiding ${id}`, onclick: () => correct({ of: "added", id, kind: null }) }, "×");
  byId("added").replaceChildren(...added.map((id) => element("li", { className: "chip" }, id, remove(id))));
  const tick = Object.assign(byId("well-known"), { checked: wellKnown.action === "keep" });
  tick.parentElement.hidden = !wellKnown.count;
  tick.onchange = () => correct({ of: "entity", id: wellKnown.id, action: tick.checked ? "keep" : null });
}

/** A field that sends its text when it is left. An answer never overwrites what is being typed. */
function field(tag, title, send) {
  const input = element(tag, { autocomplete: "off", onchange: () => send((shown = input.value).toWellFormed()) });
  let shown = "";
  const fill = (value) => {
    if (input.value !== shown) return;
    if (value !== shown) input.value = value;
    shown = input.value;
  };
  return { input, fill, node: element("label", { className: "field" }, title, input) };
}

function tick(title, send, type = "checkbox") {
  const input = element("input", { type, onchange: () => send(input.checked) });
  return { input, node: element("label", {}, input, title) };
}

const quiet = (title, onclick) => element("button", { className: "quiet", onclick }, title);
const ticks = (...nodes) => element("div", { className: "ticks" }, ...nodes);
const group = (...nodes) => element("li", {}, element("div", { role: "group" }, ...nodes));
const placeOf = ({ file, line, column }) => `${file}, line ${line}, ${column}`;

function entityLine(id) {
  const send = (change) => correct({ of: "entity", id, ...change });
  const who = field("input", "Who it is", (words) => send({ who: words.trim() || null }));
  const replacement = field("input", "Published as", (words) => send({ replacement: words.trim() || null }));
  const keep = tick("Don’t hide it", (isOn) => send({ action: isOn ? "keep" : "hide" }));
  const reset = quiet("Reset", () => {
    keep.input.focus();
    send({ who: null, replacement: null, action: null });
  });
  const about = element("p");
  const node = group(about, who.node, replacement.node, ticks(keep.node, reset));
  const fill = (item) => {
    const facts = [`${item.is_public ? "well-known " : ""}${item.kind}`, count(item.count, "time"), item.where].filter(Boolean);
    node.firstChild.ariaLabel = [item.words, item.where].filter(Boolean).join(", ");
    about.replaceChildren(element("b", {}, item.words), " ", element("span", { className: "hint" }, facts.join(" · ")), element("span", { className: "hint examples" }, item.example));
    who.fill(item.who);
    replacement.fill(item.replacement);
    replacement.input.disabled = keep.input.checked = item.action === "keep";
    reset.hidden = !item.is_changed;
  };
  return { node, fill };
}

function textLine(id) {
  const send = (change) => correct({ of: "text", id, ...change });
  const text = field("textarea", "Published as", (typed) => send({ text: typed }));
  const keep = tick("Accept", (isOn) => send({ action: isOn ? "keep" : null }));
  const blank = tick("Blank", (isOn) => send({ action: isOn ? "blank" : null }));
  const drop = tick("Drop the row", (isOn) => correct({ of: "row", id, action: isOn ? "drop" : null }));
  const reset = quiet("Reset", () => {
    blank.input.focus();
    send({ text: null, action: null });
  });
  const [about, original] = [element("p", { className: "hint" }), element("p", { className: "original" })];
  const node = group(about, element("div", { className: "field" }, "Original", original), text.node, ticks(keep.node, blank.node, drop.node, reset));
  const fill = (item) => {
    const badges = [item.why, item.withheld && `withheld: ${item.withheld}`].filter(Boolean);
    about.replaceChildren((node.firstChild.ariaLabel = placeOf(item)), ...badges.map((words) => element("span", { className: "badge warning" }, words)));
    original.textContent = item.original;
    text.fill(item.text);
    [keep.input.checked, blank.input.checked, drop.input.checked] = [item.action === "keep", item.action === "blank", item.is_dropped];
    text.input.disabled = blank.input.checked || item.is_dropped;
    keep.input.disabled = blank.input.disabled = item.is_dropped;
    keep.node.hidden = !item.why;
    reset.hidden = !item.is_changed;
  };
  return { node, fill };
}

function sampleLine(id) {
  const answers = [["No, it is safe", false], ["Yes, it tells", true]].map(([title, tells]) => {
    const answer = tick(title, () => correct({ of: "tick", id, tells }), "radio");
    answer.input.name = id;
    return { ...answer, tells };
  });
  const edit = quiet("Edit it", () => open("texts", id).then(() => items.querySelector("textarea")?.focus()));
  const text = element("p", { className: "original" });
  const node = group(text, ticks(...answers.map((answer) => answer.node), edit));
  const fill = (item) => {
    node.firstChild.ariaLabel = placeOf(item);
    text.textContent = item.text;
    for (const { input, tells } of answers) input.checked = item.tells === tells;
  };
  return { node, fill };
}
