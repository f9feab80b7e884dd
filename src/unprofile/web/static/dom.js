// Text reaches the page only as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export const showList = (id, lines) => byId(id).replaceChildren(...lines.map((line) => element("li", {}, line)));

export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
