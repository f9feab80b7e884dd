// The one menu of the text tab: beside its mark on a wide screen, and along the bottom of a narrow one.

import { byId, element } from "./dom.js";

const menu = byId("menu");
const MARGIN = 8;
let [anchor, choose] = [null, null];

byId("menu-close").onclick = closeMenu;
// Its contents fill it, so a click on the dialog itself is one on the backdrop.
menu.onclick = ({ target }) => {
  if (target === menu) closeMenu();
};

export function openMenu(beside, title, onChoice, onClose = null) {
  [anchor, choose, menu.onclose] = [beside.getBoundingClientRect(), onChoice, onClose];
  byId("menu-title").textContent = title;
  byId("menu-options").replaceChildren();
  menu.showModal();
}

export function closeMenu() {
  menu.close();
}

/** Options that are already shown stay as they are, so that more can come while one is pressed. */
export function showOptions(options, note = "") {
  const list = byId("menu-options");
  const wasEmpty = !list.children.length;
  list.append(...options.slice(list.children.length).map(optionButton));
  byId("menu-note").textContent = note;
  const { width, height } = menu.getBoundingClientRect();
  const top = anchor.bottom + height + MARGIN < innerHeight ? anchor.bottom + MARGIN : anchor.top - height - MARGIN;
  menu.style.setProperty("--top", `${Math.max(MARGIN, top)}px`);
  menu.style.setProperty("--left", `${Math.max(MARGIN, Math.min(anchor.left, innerWidth - width - 3 * MARGIN))}px`);
  if (wasEmpty) (list.querySelector("[aria-current=true]") ?? list.firstChild)?.focus();
}

function optionButton({ title, action, words, lead, trail, takes_out: takesOut, is_current: isCurrent }) {
  const shown = element("span", {}, lead, element(takesOut ? "del" : "ins", {}, words), trail);
  const onkeydown = ({ key }) => ({ ArrowDown: button.nextSibling, ArrowUp: button.previousSibling })[key]?.focus();
  const button = element("button", { ariaCurrent: isCurrent, onclick: () => choose(action), onkeydown }, element("b", {}, title), shown);
  return button;
}
