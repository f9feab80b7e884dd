// The table tab: read a file, plan, run, and follow the run to its result.

import { Alert } from "./alert.js";
import { Latest } from "./api.js";
import { layout, restoreChoices, showChoices, showPreview, tableChoices } from "./columns.js";
import { chosenShare, markChoice, showCurve } from "./curve.js";
import { byId, count, element, showMessage } from "./dom.js";
import { Flagged } from "./flagged.js";
import { Job } from "./job.js";
import { showResult } from "./result.js";
import { Settings } from "./settings.js";

const PLANNING_PAUSE = 300;

const alert = new Alert("table-error");
const watcher = { onState: show, onError: fail };
const planning = new Latest(showProblem);
const reading = new Latest((error) => {
  byId("file-facts").textContent = "Click to choose another file.";
  fail(error, () => read(asked));
});
const invitation = [byId("file-name").textContent, byId("file-facts").textContent];
let rewriting;
let job = null;
let flagged = null;
/** The sheet and the header row that were last asked for. */
let asked = {};
/** From a press of a button that starts work, until the server has answered it. */
let isStarting = false;
let isListed = false;

export const hasTableWork = () => Boolean(job?.state.choices);

export function setUpTable() {
  rewriting = new Settings("table-settings");
  rewriting.maskAll(true);
  setUpPicker();
  for (const id of ["preview", "table-settings"]) byId(id).addEventListener("change", changed);
  byId("sheet").onchange = ({ target }) => read({ sheet: target.value });
  byId("header-row").onchange = ({ target }) =>
    target.reportValidity() && read({ sheet: layout().sheet, header_row: target.value ? Number(target.value) : undefined });
  byId("job-form").onsubmit = (event) => {
    event.preventDefault();
    start("/run", choices());
  };
  byId("update").onclick = () => (isOutdated() ? start("/run", choices()) : start("/finish", { withhold: chosenShare() }));
  byId("points").onchange = () => {
    markChoice();
    show();
  };
  byId("cancel").onclick = function cancel(event) {
    // The second click of a double click was meant for the button that started the work.
    if (event?.detail > 1) return;
    job.send("/cancel", { method: "POST" }).then(() => job.isBusy || say("Cancelled."), (error) => fail(error, cancel));
  };
  byId("delete").onclick = function remove() {
    if (mayDiscard()) job.delete().then(() => hold(null), (error) => fail(error, remove));
  };
  resume();
}

function setUpPicker() {
  const drop = byId("drop");
  byId("file").onchange = (event) => {
    choose(event.target.files[0]);
    // Otherwise choosing the same file again, after correcting it, would do nothing.
    event.target.value = "";
  };
  drop.ondragover = (event) => {
    event.preventDefault();
    drop.classList.add("over");
  };
  drop.ondragleave = () => drop.classList.remove("over");
  drop.ondrop = (event) => {
    event.preventDefault();
    drop.classList.remove("over");
    if (!byId("file").disabled) choose(event.dataTransfer.files[0]);
  };
}

const choices = () => ({ ...rewriting.choices, ...tableChoices() });
const say = (message) => (byId("job-status").textContent = message);
const mayDiscard = () => !flagged?.hasVerdicts || confirm("Your corrections to this file will be lost.");

/** Whether the controls have changed since the run. The server gives each name in a list. */
function isOutdated() {
  const spelt = (chosen) => JSON.stringify(Object.entries(chosen).map(([name, value]) => [name, [value].flat()]).sort());
  return spelt(choices()) !== spelt(job.state.choices);
}

function fail(error, retry) {
  if (error.status === 404) hold(null);
  alert.show(error, retry);
}

/** Take a job as the page's own, or none. */
function hold(next, name) {
  job?.forget();
  planning.cancel();
  reading.cancel();
  [job, flagged, isListed] = [next, next && new Flagged(next, watcher), false];
  [byId("file-name").textContent, byId("file-facts").textContent] = next ? [name, "Reading…"] : invitation;
  byId("preview").hidden = true;
  say("");
  show();
}

async function choose(file) {
  if (!file || !mayDiscard()) return;
  alert.clear();
  try {
    await job?.delete();
    hold(null);
    byId("file-facts").textContent = "Uploading…";
    byId("file").disabled = true;
    hold(await Job.upload(file, watcher), file.name);
    job.poll();
    read({});
  } catch (error) {
    if (!job) hold(null);
    show();
    alert.show(error, () => choose(file));
  }
}

/** After a reload, go on with the file that the server still has. */
async function resume() {
  const stored = Job.stored(watcher);
  if (!stored) return;
  try {
    const { preview, ...state } = await stored.ask("?whole=true");
    if (job) return stored.forget();
    hold(stored, state.name);
    byId("table-tab").click();
    if (preview) showTable(preview);
    else read({});
    if (preview && state.choices) {
      rewriting.choices = Object.fromEntries(Object.entries(state.choices).map(([name, value]) => [name, String(value)]));
      restoreChoices(state.choices);
      flagged.hasVerdicts = state.has_verdicts;
      changed();
    }
    job.poll();
  } catch (error) {
    if (error.status === 404) stored.forget();
    else alert.show(error, resume);
  }
}

function read(wanted) {
  asked = wanted;
  alert.clear();
  byId("file-facts").textContent = "Reading…";
  reading.run(0, (signal) => job.ask("/reading", { json: wanted, signal }), showTable);
}

function showTable(preview) {
  const size = preview.is_document
    ? count(preview.row_count, "passage")
    : `${count(preview.row_count, "row")}, ${count(preview.columns.length, "column")}`;
  byId("file-facts").textContent = `${size}. Click to choose another file.`;
  showPreview(preview);
  byId("preview").hidden = false;
  changed();
}

function changed() {
  if (byId("preview").hidden) return;
  showChoices();
  show();
  byId("plan").ariaBusy = true;
  planning.run(PLANNING_PAUSE, (signal) => job.ask("/plan", { json: choices(), signal }), showPlan);
}

function showPlan({ steps, cautions }, problem = "") {
  byId("plan").ariaBusy = false;
  byId("steps").replaceChildren(...steps.map((step) => element("li", {}, step)));
  byId("cautions").replaceChildren(...cautions.map((caution) => element("li", {}, caution)));
  showMessage(byId("problem"), problem);
}

function showProblem(error) {
  if (error.status === 422) showPlan({ steps: [], cautions: [] }, error.message);
  else fail(error, changed);
}

async function start(part, json) {
  if (isStarting || job.isBusy) return;
  isStarting = true;
  alert.clear();
  show();
  try {
    await flagged.save();
    await job.send(part, { json });
    isListed &&= part !== "/run";
  } catch (error) {
    fail(error, () => start(part, json));
    // The request may have arrived although its answer did not.
    if (!error.status) job.poll();
  }
  isStarting = false;
  show();
}

function show() {
  const state = job?.state ?? {};
  const isBusy = isStarting || Boolean(job?.isBusy);
  for (const id of ["file", "job-fields", "table-fields", "points"]) byId(id).disabled = isBusy;
  for (const id of ["table-settings", "flagged-body"]) byId(id).inert = isBusy;
  for (const id of ["start", "update"]) byId(id).ariaDisabled = isBusy;
  byId("running").hidden = !isBusy;
  byId("held").hidden = !job;
  byId("outcome").hidden = byId("flagged").hidden = !state.is_rewritten || byId("preview").hidden;
  showProgress(state, isBusy);
  if (byId("outcome").hidden) return showCurve([], 0);
  if (!isListed && !isStarting) {
    isListed = true;
    flagged.showFirst();
  }
  showCurve(state.curve, state.withhold, state.choices.unit);
  const why = isBusy ? "Working…" : staleness(state);
  byId("update").hidden = !why;
  byId("update").textContent = isOutdated() ? "Run again" : "Update the result";
  showResult(job, why, fail);
}

function staleness(state) {
  if (isOutdated()) return "The settings have changed since this run. Your corrections will be kept.";
  if (state.stage === "failed") return state.error;
  if (!state.is_current || !flagged.isSaved) return "The result doesn’t have your corrections yet.";
  return chosenShare() === state.withhold ? "" : "The result doesn’t have your choice of how much to withhold yet.";
}

function showProgress({ stage, step, done, total, error, is_cancelled: isCancelled }, isBusy) {
  const counted = total ? `${done.toLocaleString("en")} of ${count(total, step === "Rewriting" ? "row" : "step")}` : "";
  const doing = job?.isBusy ? `${step}${counted ? `: ${counted}` : "…"}` : "Starting…";
  byId("doing").textContent = isCancelled ? "Stopping…" : doing;
  if (job?.isBusy && total) Object.assign(byId("progress"), { max: total, value: done });
  else byId("progress").removeAttribute("value");
  if (isBusy || stage === "done") say(isBusy ? "" : "Done.");
  showMessage(byId("failure"), stage === "failed" && !isBusy ? error : "");
}
