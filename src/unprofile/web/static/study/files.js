// Take files and folders from the user, and send them to the server.

import { byId, element, showList } from "../dom.js";

/** `add` gets a list of `{ name, file, isKey }`. A name is the path from the top of what was chosen. */
export function setUpPicker(add) {
  const [drop, panel] = [byId("drop"), byId("study-panel")];
  for (const button of drop.querySelectorAll("button")) {
    const input = byId(button.value);
    button.onclick = () => input.click();
    input.onchange = () => {
      add([...input.files].map((file) => ({ name: file.webkitRelativePath || file.name, file, isKey: input.id === "pick-key" })));
      // Otherwise choosing the same file again, after correcting it, would do nothing.
      input.value = "";
    };
  }
  // A file that misses the target must not take the page's place.
  panel.ondragover = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    drop.classList.add("over");
  };
  panel.ondragleave = () => drop.classList.remove("over");
  panel.ondrop = async (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    drop.classList.remove("over");
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    add((await Promise.all(entries.map(filesBelow))).flat());
  };
}

async function filesBelow(entry) {
  if (entry.isFile) return [{ name: entry.fullPath.slice(1), file: await new Promise((...then) => entry.file(...then)) }];
  const [reader, found] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise((...then) => reader.readEntries(...then))).length; ) {
    for (const inner of batch) found.push(...(await filesBelow(inner)));
  }
  return found;
}

export async function upload(job, chosen) {
  const [visible, refused] = [chosen.filter(({ name }) => !/(^|\/)(\.|~\$)/.test(name)), []];
  for (const [done, { name, file, isKey = false }] of visible.entries()) {
    byId("files-status").textContent = `Adding ${done + 1} of ${visible.length}…`;
    // A folder's recordings are left out of a release, so only their names need to be sent.
    const isRead = !name.includes("/") || job.suffixes.some((suffix) => name.toLowerCase().replace(/\.gz$/, "").endsWith(suffix));
    try {
      if (isRead && file.size > job.maxBytes) throw new Error(`The page takes ${job.maxBytes / 2 ** 20} MiB. For more, use “unprofile release”.`);
      // A file that can't be opened would otherwise look like a server that doesn't answer.
      await file.slice(0, 1).arrayBuffer();
      await job.send(`/upload?${new URLSearchParams({ name, is_key: isKey })}`, { method: "PUT", body: isRead ? file : "" });
    } catch (error) {
      refused.push(`${name} was not added. ${error.message}`);
      if (error.status === 404) break;
    }
  }
  byId("files-status").textContent = "";
  showList("refused", refused);
}

export function showFiles({ files, key, has_run: hasRun }, remove) {
  const chip = (name, note) => element(
    "li",
    { className: "chip" },
    name,
    note && element("i", {}, note),
    !hasRun && element("button", { className: "quiet", ariaLabel: `Remove ${name}`, onclick: () => remove(name) }, "×"),
  );
  byId("drop").hidden = hasRun;
  byId("files").replaceChildren(...(key ? [chip(key, "earlier key")] : []), ...files.map((name) => chip(name)));
}
