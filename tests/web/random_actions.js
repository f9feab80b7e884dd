// Works both panes and the buttons as a restless user would. It runs in the page, for speed.
async ({ seed, steps, sentences, facts }) => {
  const [left, right] = ["original", "final"].map((id) => document.getElementById(id));
  const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
  const pick = (items) => items[below(items.length)];
  const [realTimeout, realFetch] = [setTimeout, fetch];
  // No pause for typing; time-outs stay as they are.
  window.setTimeout = (task, delay) => realTimeout(task, delay < 1000 ? 0 : delay);
  const until = async (condition) => {
    do await new Promise((resolve) => realTimeout(resolve, 5));
    while (!condition());
  };
  const has = (selector) => document.querySelector(selector);
  const settled = () => until(() => has("[data-state=ready] #remains[aria-busy=false]"));
  const press = (selector) => pick([...document.querySelectorAll(selector)])?.click();
  const fill = (pane, text) => {
    pane.value = text;
    pane.dispatchEvent(new InputEvent("input"));
  };
  const splice = (pane, insert, length = 0) => {
    const text = pane.value;
    const edges = [...text.matchAll(/^|\b|$/g)].map((match) => match.index);
    const start = pick(edges);
    const end = edges.find((edge) => edge >= start + length) ?? text.length;
    fill(pane, text.slice(0, start) + insert + text.slice(end));
    return text.slice(start, end);
  };
  const shows = (fact) => new RegExp(`\\b${fact}\\b`).test(right.value);
  const removed = new Set();
  let clipboard = "";

  function removeAFact() {
    const fact = pick(facts.filter(shows));
    if (!fact) return;
    fill(right, right.value.replaceAll(new RegExp(`\\b${fact}\\b`, "g"), pick(["", "that"])));
    removed.add(fact);
  }

  const actions = [
    () => splice(left, pick([",", " ", ". ", "\n", " really ", " 😀 "])),
    () => splice(left, "", 1 + below(6)),
    () => (clipboard = splice(left, "", 5 + below(55))),
    () => splice(left, ` ${clipboard} `),
    () => splice(left, ` ${pick(sentences)} `),
    () => splice(right, pick([" ", " well ", ", "]), pick([0, 0, 4])),
    () => press("[name=mask][value=url]"),
    () => press("#undo-all, #accept-all"),
    () => press("#doubts [name$=true]"),
    async function cutAllAndRestore() {
      const text = left.value;
      fill(left, "");
      await settled();
      fill(left, text);
    },
    removeAFact,
    async function reword() {
      press("#sentences [name$=wordings]");
      await until(() => !has(".wordings .hint")?.textContent.startsWith("Looking"));
      press(".wordings button");
    },
    async function editWhileTheServerIsDown() {
      window.fetch = () => Promise.reject(new TypeError());
      for (const word of [" then ", " again "]) {
        splice(left, word);
        await until(() => has("[data-state=failed]"));
      }
      window.fetch = realFetch;
      press("#text-error button");
    },
  ];
  for (let step = 0; step < steps; step++) {
    if (left.value.trim().length < 80) fill(left, sentences.join(" "));
    // Early, before other actions have cut them out of the original.
    else if (step < 40 && step % 5 === 1) removeAFact();
    else await pick(actions)();
    await settled();
    const restored = [...removed].filter(shows);
    if (restored.length) return { restored, step, left: left.value, right: right.value };
  }
  return { restored: [], removed: removed.size };
}
