// The table tab. The file stays with the browser and is uploaded anew for each step,
// so that the server never has to keep it.

import { Latest, request } from "./api.js";
import { byId, count, element, showMessage } from "./dom.js";
import { Settings } from "./settings.js";

const POLL_PAUSE = 300;
const LABEL_FIELDS = ["attribute", "author", "task"];
const FATES = { keep: "Keep", rewrite: "Rewrite", drop: "Leave out" };
const COUNTS = { rewritten: "Rewritten", fallback: "Fell back", unchanged: "Unchanged", skipped: "Skipped" };

const showError = (error) => showMessage(byId("table-error"), error?.message ?? "");
const fateSelects = () => [...byId("preview-table").querySelectorAll("select")];
const previewing = new Latest(showError);
let rewriting;
let file = null;
/** While a table is being rewritten: {controller, path}. */
let job = null;

export function setUpTable() {
  rewriting = new Settings("table-settings");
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
    if (!job) choose(event.dataTransfer.files[0]);
  };
  byId("preview").onchange = showChoices;
  byId("job-form").onsubmit = (event) => {
    event.preventDefault();
    if (!job) run();
  };
  byId("cancel").onclick = () => job?.controller.abort();
  addEventListener("pagehide", () => discard(job));
}

function choose(chosen) {
  if (!chosen) return;
  file = chosen;
  showError(null);
  byId("preview").hidden = byId("outcome").hidden = true;
  byId("file-name").textContent = file.name;
  byId("file-facts").textContent = "Reading…";
  byId("job-status").textContent = "";
  const ask = (signal) =>
    upload("/editor/tables/preview", {}, signal).catch((error) => {
      if (!signal.aborted) byId("file-facts").textContent = "Choose another file.";
      throw error;
    });
  previewing.run(0, ask, showPreview);
}

async function upload(path, settings, signal) {
  const query = new URLSearchParams({ name: file.name });
  for (const [key, value] of Object.entries(settings)) {
    for (const item of [value].flat()) query.append(key, item);
  }
  await file.slice(0, 1).arrayBuffer().catch(() => {
    throw new Error("The file has changed or moved since you chose it. Choose it again.");
  });
  return request(`${path}?${query}`, { method: "POST", body: file, signal });
}

function showPreview({ columns, rows, row_count: rowCount, text_column: textColumn }) {
  const size = `${count(rowCount, "row")}, ${count(columns.length, "column")}`;
  byId("file-facts").textContent = `${size}. Click to choose another file.`;
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const headings = columns.map((name) => {
    const fates = Object.entries(FATES).map(([value, label]) => new Option(label, value));
    const select = element("select", { name, ariaLabel: `Column ${name}` }, ...fates);
    select.value = name === textColumn ? "rewrite" : "keep";
    return element("label", { className: "field" }, name, select);
  });
  byId("preview-table").replaceChildren(
    element("thead", {}, line("th", headings)),
    element("tbody", {}, ...rows.map((row) => line("td", row))),
  );
  for (const id of LABEL_FIELDS) {
    byId(id).replaceChildren(new Option("None", ""), ...columns.map((name) => new Option(name, name)));
  }
  byId("preview").hidden = false;
  showChoices();
}

function showChoices() {
  const selects = fateSelects();
  for (const cell of byId("preview-table").querySelectorAll("th, td")) {
    cell.className = selects[cell.cellIndex].value;
  }
  const audited = Boolean(byId("attribute").value);
  for (const id of ["author", "task", "neural", "shareable"]) byId(id).disabled = !audited;
}

function jobSettings() {
  const named = (fate) => fateSelects().filter((s) => s.value === fate).map((s) => s.name);
  const settings = { ...rewriting.choices, columns: named("rewrite"), drop: named("drop") };
  if (!byId("attribute").value) return settings;
  for (const id of LABEL_FIELDS) if (byId(id).value) settings[id] = byId(id).value;
  return { ...settings, neural: byId("neural").checked, shareable: byId("shareable").checked };
}

async function run() {
  const settings = jobSettings();
  if (!settings.columns.length) return showError(new Error("Set at least one column to “Rewrite”."));
  job = { controller: new AbortController() };
  const { signal } = job.controller;
  showError(null);
  showRunning(true);
  showProgress("Uploading…");
  try {
    // The upload is not aborted: without its answer the page could not delete the job.
    job.path = `/editor/tables/jobs/${(await upload("/editor/tables/jobs", settings)).id}`;
    const state = await follow(job.path, signal);
    const table = await (await request(`${job.path}/table`, { signal })).blob();
    const report = state.has_report && (await (await request(`${job.path}/report`, { signal })).text());
    await discard(job);
    showOutcome(state, table, report);
    showProgress("Done. The server has deleted its copies.");
  } catch (error) {
    await discard(job);
    showProgress(signal.aborted ? "Cancelled. The server has deleted its copies." : "");
    if (!signal.aborted) showError(error);
  }
  job = null;
  showRunning(false);
}

async function follow(path, signal) {
  for (;;) {
    const state = await request(path, { signal });
    if (state.stage === "failed") throw new Error(state.error);
    if (state.stage === "done") return state;
    if (state.stage === "auditing") showProgress("Auditing: training attackers on your labels…");
    else if (!state.total) showProgress("Reading…");
    else showProgress(`${state.done.toLocaleString("en")} of ${count(state.total, "row")}`, state);
    await new Promise((resolve) => setTimeout(resolve, POLL_PAUSE));
  }
}

// A job that this fails to delete expires on the server.
const discard = (old) =>
  old?.path && request(old.path, { method: "DELETE", keepalive: true }).catch(() => {});

function showRunning(running) {
  const [gaining, losing] = running ? ["cancel", "start"] : ["start", "cancel"];
  const hadFocus = document.activeElement === byId(losing);
  byId(losing).hidden = true;
  byId(gaining).hidden = false;
  if (hadFocus) byId(gaining).focus({ preventScroll: true });
  byId("progress").hidden = !running;
  for (const control of [byId("job-fields"), byId("file"), ...fateSelects()]) control.disabled = running;
  if (running) byId("outcome").hidden = true;
}

function showProgress(message, { done, total } = {}) {
  byId("job-status").textContent = message;
  if (total) Object.assign(byId("progress"), { max: total, value: done });
  else byId("progress").removeAttribute("value");
}

function showOutcome({ counts, warnings, download_name: name }, table, report) {
  byId("counts").replaceChildren(
    ...Object.entries(COUNTS).map(([key, label]) =>
      element("div", {}, element("dt", {}, label), element("dd", {}, counts[key].toLocaleString("en"))),
    ),
  );
  byId("warnings").replaceChildren(...warnings.map((warning) => element("li", {}, warning)));
  offer(byId("download"), table, name);
  byId("download-report").hidden = byId("report").hidden = !report;
  byId("outcome").hidden = false;
  if (report) {
    // Not typed as HTML: opened in a tab, it would be a page of this origin.
    const blob = new Blob([report], { type: "application/octet-stream" });
    offer(byId("download-report"), blob, "audit.html");
    showReport(report);
  }
}

function offer(link, blob, name) {
  URL.revokeObjectURL(link.href);
  Object.assign(link, { href: URL.createObjectURL(blob), download: name });
}

/** The frame is sandboxed, and its policy lets it run no script and fetch nothing. */
function showReport(html) {
  const frame = byId("report");
  const root = frame.contentDocument.documentElement;
  root.innerHTML = html;
  frame.watcher?.disconnect();
  frame.watcher = new ResizeObserver(() => (frame.style.height = `${root.offsetHeight + 2}px`));
  frame.watcher.observe(root);
}

export const hasTableWork = () => Boolean(job) || !byId("outcome").hidden;
