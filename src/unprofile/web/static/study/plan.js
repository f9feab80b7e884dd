// The server's plan, and the controls that overrule it.

import { byId, count, element, showList } from "../dom.js";
import { Settings } from "../settings.js";

const ROLES = {
  "": "As planned",
  columns: "Rewrite as text",
  drop: "Leave out",
  keep_columns: "Publish as it is",
  attribute: "Label to hide",
  author: "Author",
  task: "Task label",
};
const fields = [...byId("reading").elements, ...byId("releasing").elements];
let rewriting, usual;
/** What the user has made of columns, by their names. */
let roles = new Map();

export function setUpPlan(onChange) {
  rewriting = new Settings("study-settings");
  usual = { ...rewriting.choices, mask: "all", mask_as: "" };
  setChoices({});
  byId("plan").onchange = ({ target }) => {
    if (target.matches("#tables select")) target.value ? roles.set(target.name, target.value) : roles.delete(target.name);
    onChange();
  };
  byId("plan").onsubmit = (event) => event.preventDefault();
  byId("forget-roles").onclick = () => {
    roles.clear();
    onChange();
  };
}

export function choices() {
  const given = fields.map((field) => [field.name, field.type === "checkbox" ? field.checked : field.value]);
  return { mask: "", ...rewriting.choices, ...Object.fromEntries(given.filter(([, value]) => value !== "")), roles: Object.fromEntries(roles) };
}

export function setChoices(chosen) {
  for (const id of ["reading", "releasing"]) byId(id).reset();
  roles = new Map(Object.entries(chosen.roles ?? {}));
  rewriting.choices = { ...usual, ...Object.fromEntries(Object.entries(chosen).map(([name, value]) => [name, String(value)])) };
  for (const field of fields.filter(({ name }) => name in chosen)) field[field.type === "checkbox" ? "checked" : "value"] = chosen[field.name];
}

export function showPlan({ plan, steps }) {
  const { tables = [], documents = [], cautions = [], sheets = [] } = plan ?? {};
  const selects = () => [...byId("tables").querySelectorAll("select")];
  const focused = selects().indexOf(document.activeElement);
  showList("steps", steps);
  showList("cautions", cautions);
  byId("forget-roles").hidden = !roles.size;
  byId("sheets").replaceChildren(...sheets.map((sheet) => new Option(sheet)));
  byId("tables").replaceChildren(...tables.map(table));
  byId("documents").textContent = documents.length ? `Documents, which keep their order and their times: ${documents.join(", ")}.` : "";
  selects()[focused]?.focus({ preventScroll: true });
}

function table({ name: file, rows, columns }) {
  const line = ({ name, question, examples, action, words, reason }) => {
    const options = Object.entries(ROLES).map(([role, label]) => new Option(label, role, false, role === roles.get(name)));
    return element(
      "li",
      {},
      element("p", {}, element("b", {}, name), question && ` ${question}`, element("span", { className: "hint examples" }, examples)),
      element("p", {}, element("span", { className: `badge ${action}` }, words), " ", element("span", { className: "hint" }, reason)),
      element("select", { name, ariaLabel: `${name} in ${file}` }, ...options),
    );
  };
  const title = element("h3", {}, file, " ", element("span", { className: "hint" }, count(rows, "row")));
  return element("section", {}, title, element("ul", {}, ...columns.map(line)));
}
