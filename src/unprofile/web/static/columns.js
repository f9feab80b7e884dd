// The table as it was read, and the controls that say what becomes of each column.

import { byId, element } from "./dom.js";

const ROLES = ["attribute", "author", "task"];
const FATES = { keep: "Keep", rewrite: "Rewrite", drop: "Leave out", pseudonym: "Pseudonym" };
/** In a release, a column's role decides its fate. */
const FORCED = { attribute: "drop", author: "pseudonym", task: "keep" };

const goals = () => byId("job-form").elements.goal;
const selects = () => [...byId("preview-table").querySelectorAll("select")];
const speakerTicks = () => [...byId("speakers").querySelectorAll("input")];
let preview = null;
/** The fate that the user or the server gave each column, before any role overrides it. */
let wanted = [];

export function showPreview(table) {
  preview = table;
  wanted = [...table.fates];
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  byId("preview-table").replaceChildren(
    element("thead", {}, line("th", table.columns.map(heading))),
    element("tbody", {}, ...table.rows.map((row) => line("td", row))),
  );
  for (const id of ROLES) {
    byId(id).replaceChildren(new Option("None", ""), ...table.columns.map((name) => new Option(name, name)));
  }
  const ticks = table.speakers.map((name) =>
    element("label", {}, element("input", { type: "checkbox", value: name, checked: true }), name),
  );
  byId("speakers").replaceChildren(...ticks);
  byId("speakers").parentElement.hidden = ticks.length < 2;
  byId("goal").hidden = byId("labels").hidden = table.is_document;
  goals().value = table.is_document ? "copy" : "release";
  showLayout(table);
  showChoices();
}

function heading(name, index) {
  const fates = Object.entries(FATES).map(([value, label]) => new Option(label, value));
  const onchange = ({ target }) => (wanted[index] = target.value);
  const select = element("select", { name, ariaLabel: `Column ${name}`, hidden: preview.is_document, onchange }, ...fates);
  const [question, tell] = [preview.questions[index], preview.tells[index]];
  return element(
    "label",
    { className: "field" },
    name,
    question && element("span", { className: "hint", title: question }, question),
    select,
    tell && element("span", { className: "badge warning" }, tell),
  );
}

function showLayout({ sheets, sheet, is_sheet_in_doubt: isInDoubt, header_row: headerRow }) {
  const options = sheets.map((name) => new Option(name, name));
  byId("sheet").replaceChildren(...(isInDoubt ? [new Option("Choose one…", "")] : []), ...options);
  byId("sheet").value = isInDoubt ? "" : sheet;
  byId("sheet").parentElement.hidden = !sheets.length;
  byId("header-row").value = headerRow ?? "";
  byId("header-row").parentElement.hidden = headerRow === null;
}

/** Bring every control in line with the others. */
export function showChoices() {
  const isRelease = goals().value === "release";
  const hasLabel = Boolean(byId("attribute").value);
  selects().forEach((select, index) => {
    const role = isRelease && ROLES.find((id) => byId(id).value === select.name);
    const mayBePseudonym = isRelease && (role === "author" || preview.fates[index] === "pseudonym");
    select.querySelector("[value=pseudonym]").disabled = !mayBePseudonym;
    const own = wanted[index] === "pseudonym" && !mayBePseudonym ? "keep" : wanted[index];
    Object.assign(select, { value: FORCED[role] ?? own, disabled: Boolean(role) });
  });
  const fates = selects().map((select) => select.value);
  for (const cell of byId("preview-table").querySelectorAll("th, td")) cell.className = fates[cell.cellIndex];
  // The server takes no speakers for all of them.
  const ticked = speakerTicks().filter((tick) => tick.checked);
  for (const tick of speakerTicks()) tick.disabled = ticked.length === 1 && tick.checked;
  byId("unit").disabled = !isRelease || !hasLabel;
  byId("neural").disabled = !isRelease && !hasLabel;
  byId("start").textContent = isRelease ? "Make the release" : `Rewrite the ${preview.is_document ? "document" : "table"}`;
}

/** What the user has said of the sheet and the header. The rest is found again by the server. */
export const layout = () => preview.layout;

export function tableChoices() {
  const named = (fate) => selects().filter((select) => select.value === fate).map((select) => select.name);
  const chosen = { ...layout(), goal: goals().value, columns: named("rewrite"), drop: named("drop") };
  if (chosen.goal === "release") chosen.keep_columns = named("keep");
  for (const id of [...ROLES, "unit"]) if (byId(id).value && !byId(id).disabled) chosen[id] = byId(id).value;
  if (!byId("neural").disabled) chosen.neural = byId("neural").checked;
  const ticked = speakerTicks().filter((tick) => tick.checked);
  if (ticked.length < speakerTicks().length) chosen.speakers = ticked.map((tick) => tick.value);
  return chosen;
}

export function restoreChoices(chosen) {
  goals().value = chosen.goal;
  const kept = chosen.keep_columns ?? preview.columns;
  wanted = preview.columns.map((name) => {
    if (chosen.columns.includes(name)) return "rewrite";
    if (chosen.drop.includes(name)) return "drop";
    return kept.includes(name) ? "keep" : "pseudonym";
  });
  for (const id of ROLES) byId(id).value = chosen[id] ?? "";
  byId("unit").value = chosen.unit ?? "row";
  byId("neural").checked = chosen.neural ?? true;
  for (const tick of speakerTicks()) tick.checked = chosen.speakers?.includes(tick.value) ?? true;
  showChoices();
}
