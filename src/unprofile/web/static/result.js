// A run's counts, downloads and report. None is offered unless it matches the controls.

import { byId, element } from "./dom.js";

const DOWNLOADS = {
  public: { table: "Download table", "public-report": "Public report", statement: "Statement of method" },
  private: { report: "Private report", records: "Key and records" },
};
const COUNTS = { rewritten: "Rewritten", fallback: "Fell back", unchanged: "Unchanged", skipped: "Skipped" };

let shown = "";

/** `why` says what keeps the result from being current, if anything does. */
export function showResult(job, why, onError) {
  const { figures, counts, warnings, downloads, has_report: hasReport, choices } = job.state;
  byId("result").hidden = Boolean(why);
  byId("stale").textContent = why;
  byId("stale").hidden = !why;
  if (shown === (shown = why || JSON.stringify([job.path, figures, warnings, downloads])) || why) return;
  // The report counts in its own way, and two counts of one thing must not stand on one page.
  const own = hasReport ? [] : Object.entries(COUNTS).map(([key, label]) => [label, counts[key]]);
  byId("counts").replaceChildren(
    ...[...Object.entries(figures), ...own].map(([label, number]) =>
      element("div", {}, element("dt", {}, label), element("dd", {}, number.toLocaleString("en"))),
    ),
  );
  byId("warnings").replaceChildren(...warnings.map((warning) => element("li", {}, warning)));
  for (const [half, labels] of Object.entries(DOWNLOADS)) {
    const buttons = Object.entries(labels).flatMap(([key, label]) => {
      if (!downloads[key]) return [];
      const onclick = () => save(job, key).catch((error) => onError(error, onclick));
      const title = key === "table" && choices.goal === "copy" ? "Download file" : label;
      return element("button", { className: key === "table" ? "primary" : "", title: downloads[key], onclick }, title);
    });
    byId(`${half}-files`).replaceChildren(...buttons);
    byId(`${half}-files`).parentElement.hidden = !buttons.length;
  }
  byId("report").hidden = true;
  const load = () => job.ask("/report", { as: "text" }).then(showReport, (error) => error.status === 409 || onError(error, load));
  if (hasReport) load();
}

/** Fetched at the click, when the server checks again that the file is current. */
async function save(job, key) {
  const href = URL.createObjectURL(await job.ask(`/${key}`, { as: "blob" }));
  if (!byId("result").hidden) element("a", { href, download: job.state.downloads[key] }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The frame is sandboxed, and its policy lets it run no script and fetch nothing. */
function showReport(html) {
  const frame = byId("report");
  frame.hidden = false;
  const root = frame.contentDocument.documentElement;
  root.innerHTML = html;
  frame.watcher?.disconnect();
  frame.watcher = new ResizeObserver(() => (frame.style.height = `${root.offsetHeight + 2}px`));
  frame.watcher.observe(root);
}
