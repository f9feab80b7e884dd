// The study tab. The server holds the study and decides everything; the page draws its state.

import { Alert } from "../alert.js";
import { byId, element, showList } from "../dom.js";
import { showCurve } from "./curve.js";
import { setUpPicker, showFiles, upload } from "./files.js";
import { Job } from "./job.js";
import { clearLists, setUpLists, showPage } from "./lists.js";
import { choices, setChoices, setUpPlan, showPlan } from "./plan.js";

const NOTHING = { files: [], steps: [], curve: [], notices: [], has_run: false };
const DOWNLOADS = { public: "release-public.zip", private: "release-PRIVATE-do-not-share.zip" };

const alert = new Alert("study-error");
const watcher = { onState: show, onError: fail, onWaiting: (isWaiting) => (byId("study-panel").ariaBusy = isWaiting) };
let job = null;
let state = NOTHING;
/** Files are added one lot at a time, and not before the page knows whether it has a study. */
let adding;

export const hasStudy = () => state.has_run;

export function setUpStudy() {
  setUpPlan(plan);
  setUpLists(() => job);
  setUpPicker((chosen) => (adding = adding.then(() => add(chosen))));
  // The first click may have changed the button, or moved another one under the pointer.
  byId("study-panel").addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("button")) event.stopPropagation();
  }, true);
  byId("go").onclick = () => {
    if (byId("go").ariaDisabled === "true") return;
    if (!state.step && state.result) byId("public").focus();
    else job.tell(state.step ? "/cancel" : "/run");
  };
  byId("discard").onclick = function discard() {
    if (state.has_run && !confirm("The server will delete this study, its key and your corrections.")) return;
    job.delete().then(startAfresh, (error) => alert.show(error, discard));
  };
  for (const [half, download] of Object.entries(DOWNLOADS)) {
    byId(half).onclick = () => job.ask(`/download/${half}`, { as: "blob" }, (blob) => {
      const href = URL.createObjectURL(blob);
      element("a", { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    });
  }
  adding = resume();
}

async function resume() {
  if (!(job = await Job.stored(watcher))) return;
  byId("study-tab").click();
  await job.ask("", {}, (stored) => setChoices(stored.choices));
  await job?.tell();
  // The reload may have come between the files and their plan.
  if (state.files.length && !state.plan) plan();
}

async function add(chosen) {
  try {
    job ??= await Job.create(watcher);
  } catch (error) {
    return alert.show(error, () => add(chosen));
  }
  await upload(job, chosen);
  await plan();
}

async function plan() {
  if (!job) return;
  byId("files-status").textContent = "Reading…";
  if (!(await job.tell("/choices", choices()))) {
    // The controls must never show a choice that the release would lack.
    setChoices(state.choices ?? {});
    showPlan(state);
  }
  byId("files-status").textContent = "";
}

function remove(name) {
  byId("drop").querySelector("button").focus();
  job.ask(`/upload?${new URLSearchParams({ name })}`, { method: "DELETE" }, plan);
}

function startAfresh() {
  job.forget();
  job = null;
  alert.clear();
  setChoices({});
  clearLists();
  showList("refused", []);
  show(NOTHING);
  byId("drop").querySelector("button").focus();
}

function fail(error, retry) {
  if (error.status === 404) startAfresh();
  alert.show(error, retry);
}

function show(next) {
  const before = state;
  const differs = (...names) => names.some((name) => JSON.stringify(before[name]) !== JSON.stringify(next[name]));
  const { step, result } = (state = next);
  if (differs("files", "key", "has_run")) showFiles(state, remove);
  if (differs("plan", "steps", "choices")) showPlan(state);
  if (differs("curve", "withhold")) showCurve(state, (withhold) => job.tell("/share", { withhold }));
  if (differs("notices")) showList("notices", state.notices);
  byId("discard").hidden = !job;
  byId("plan").hidden = byId("bar").hidden = !state.files.length;
  byId("checking").hidden = !state.has_draft;
  byId("result").hidden = !result;
  for (const id of ["plan", "checking", "withholding"]) byId(id).inert = Boolean(step);
  if (result && differs("result")) {
    byId("size").textContent = result.size;
    showList("findings", [...result.remains, ...result.limits]);
    byId("published").textContent = `These are for publishing: ${result.files.join(", ")}, a statement of the method and a report.`;
  }
  showBar();
  if (state.has_draft && !step && (before.step || !before.has_draft)) {
    const isFirst = before.step && !byId("items").children.length;
    showPage().then(() => isFirst && byId("checking").focus());
  }
}

function showBar() {
  const { step, result, problem, error, has_draft: hasDraft, is_stopping: isStopping } = state;
  const [title, done, total] = step ?? [];
  const counted = total ? `${title}: ${done.toLocaleString("en")} of ${total.toLocaleString("en")}` : `${title}…`;
  const [doing, next] = step
    ? [isStopping ? "Stopping…" : counted, "Cancel"]
    : result
      ? ["The release is up to date. Review it before you publish.", "Go to the downloads"]
      : hasDraft
        ? [problem || error || "The release doesn’t have your latest changes yet.", "Update the release"]
        : [problem || error || "Check the plan, and then make the release.", "Make the release"];
  if (byId("doing").textContent !== doing) byId("doing").textContent = doing;
  byId("bar").classList.toggle("alert", Boolean(!step && (problem || error)));
  Object.assign(byId("go"), { textContent: next, ariaDisabled: Boolean(problem), className: step || result ? "" : "primary" });
  byId("progress").hidden = !step;
  if (total) Object.assign(byId("progress"), { max: total, value: done });
  else byId("progress").removeAttribute("value");
}
