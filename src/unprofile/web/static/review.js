// Draw the server's view of a draft: the marks in both panes, and the lists below them.

import { byId, element } from "./dom.js";

const LEVELS = ["Weak", "Moderate", "Strong", "Strong"];

/** Each pane is a real text area over a copy of its text that carries the marks. */
export function showMarks(area, { pieces, spots }, openSpot) {
  const isCurrent = pieces[area.id].map(([text]) => text).join("") === area.value.toWellFormed();
  const parts = (isCurrent ? pieces[area.id] : [[area.value, null]]).map(([text, number]) => {
    if (number === null) return text;
    const { state, note } = spots[number];
    // The tint lies under the text area, and this part of the mark over it, where it takes clicks.
    const target = element("span", { title: note, onclick: () => openSpot(number, target) }, text);
    return element("span", { className: `mark ${state}${text ? "" : " gap"}` }, target);
  });
  // A last line break takes up a line in a text area, but in a div only if something follows.
  byId(`${area.id}-marks`).replaceChildren(...parts, " ");
}

export function showReview({ spots, sentences, signal, hide_all: hideAll }, { act, openSpot, openWordings }) {
  const button = (name, className, onclick, ...contents) =>
    element("button", { name, className, onclick: ({ currentTarget }) => onclick(currentTarget) }, ...contents);
  const chip = (number) => {
    const { state, note, before, after, original, final } = spots[number];
    const words = ["check", "kept", "undone"].includes(state)
      ? [element("ins", {}, before.trim() || "space")]
      : [before.trim() && element("del", {}, before.trim()), " → ", element("ins", {}, after.trim() || "nothing")];
    const reason = element("i", {}, state === "kept" ? `${note}, kept` : note);
    return button(`at ${(original ?? final)[0]}`, `chip ${state}`, (self) => openSpot(number, self), element("span", {}, ...words), reason);
  };
  const facts = (...states) => [...spots.keys()].filter((at) => states.includes(spots[at].state)).map(chip);
  const row = ({ text, warning, edits, reset }, index) => element(
    "li",
    {},
    element("p", {}, text || element("em", {}, "Left out")),
    element(
      "div",
      { className: "chips" },
      warning && element("span", { className: "badge warning" }, warning),
      ...edits.map(chip),
      text && button(`wordings ${index}`, "quiet", (self) => openWordings(index, self), "Other wordings"),
      reset && button(`reset ${index}`, "quiet", () => act(reset), "Reset"),
    ),
  );

  const review = byId("review");
  const focused = review.contains(document.activeElement) && document.activeElement.name;
  const [toCheck, decided] = [facts("check"), facts("hidden", "kept")];
  review.hidden = !sentences.length;
  byId("check").hidden = !toCheck.length;
  byId("to-check").replaceChildren(...toCheck, button("all", "quiet", () => act(hideAll), "Hide all"));
  byId("decided").replaceChildren(...decided);
  byId("facts-note").textContent = `${toCheck.length || decided.length ? "Some" : "No fact was found. Some"} facts are missed, so read the rewrite once more.`;
  byId("sentences").replaceChildren(...sentences.map(row));
  byId("signal").hidden = !signal;
  signal?.forEach((strength, at) => {
    const meter = byId("signal").querySelectorAll("meter")[at];
    meter.value = strength;
    meter.nextSibling.textContent = LEVELS[Math.floor(3 * strength)];
  });
  if (focused) (review.querySelector(`:not([hidden]) > * > [name="${focused}"]`) ?? byId("facts")).focus({ preventScroll: true });
}
