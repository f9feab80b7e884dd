// Text reaches the page only as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export function showMessage(node, message) {
  node.textContent = message;
  node.hidden = !message;
}

export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Fill `node` with `text`, styled by ranges {start, end, className, title} that may overlap. */
export function paint(node, text, ranges) {
  const cuts = [...new Set([0, text.length, ...ranges.flatMap((r) => [r.start, r.end])])];
  cuts.sort((a, b) => a - b);
  const parts = cuts.slice(1).map((end, index) => {
    const start = cuts[index];
    const over = ranges.filter((range) => range.start <= start && end <= range.end);
    if (!over.length) return text.slice(start, end);
    const className = over.map((range) => range.className).join(" ");
    const title = over.map((range) => range.title).filter(Boolean).join("\n");
    return element("span", { className, title }, text.slice(start, end));
  });
  node.replaceChildren(...parts);
}

/** Redraw, and give the focus back to the control with the same `name`, a neighbour or `otherwise`. */
export function keepingFocus(container, redraw, otherwise) {
  const name = container.contains(document.activeElement) && document.activeElement.name;
  redraw();
  if (!name) return;
  const buttons = [...container.querySelectorAll("button")];
  const group = name.split(" ")[0];
  const same = buttons.find((button) => button.name === name);
  (same ?? buttons.find((button) => button.name.split(" ")[0] === group) ?? otherwise)?.focus({ preventScroll: true });
}
