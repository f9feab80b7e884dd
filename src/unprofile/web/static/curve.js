// Rows kept against the attacker's score, on which the user picks how much to withhold.

import { byId, element } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [520, 260, 48, 16, 44];

let shown = "";

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const radios = () => [...byId("points").querySelectorAll("input")];

/** The share to withhold, in percent. */
export const chosenShare = () => Number(radios().find((radio) => radio.checked)?.value ?? 0);

export function showCurve(curve, withhold, unit) {
  byId("withholding").hidden = !curve.length;
  // Drawn anew only when it differs, or each poll would undo the user's pick.
  if (shown === (shown = JSON.stringify([curve, withhold]))) return;
  const [kept, what] = unit === "sentence" ? ["words_kept", "words"] : ["rows_kept", "rows"];
  const points = curve.map((point) => ({ ...point, kept: point[kept] }));
  const items = points.map(({ withheld, kept, attacker }) => {
    const radio = element("input", { type: "radio", name: "share", value: withheld, checked: withheld === withhold });
    return element("label", {}, radio, `Keep ${kept.toFixed(0)}% of ${what}: the attacker gets ${attacker.toFixed(0)}%`);
  });
  // Corrections move the points, and the share that was applied must stay on offer.
  if (curve.length && !curve.some((point) => point.withheld === withhold)) {
    const radio = element("input", { type: "radio", name: "share", value: withhold, checked: true });
    items.push(element("label", {}, radio, `As chosen: withhold ${withhold.toFixed(0)}% of ${what}`));
  }
  byId("points").replaceChildren(...items);
  byId("plot").replaceChildren(...(curve.length ? [plot(points, what)] : []));
  markChoice();
}

export function markChoice() {
  const inputs = radios();
  byId("plot").querySelectorAll("circle").forEach((dot, index) => dot.classList.toggle("chosen", inputs[index].checked));
}

function plot(points, what) {
  const { chance } = points[0];
  const least = Math.min(90, Math.floor(Math.min(...points.map((point) => point.kept)) / 10) * 10);
  const top = Math.ceil((Math.max(...points.map((point) => point.attacker)) + 1) / 10) * 10;
  const x = (kept) => LEFT + ((100 - kept) / (100 - least)) * (WIDTH - LEFT - 24);
  const y = (score) => TOP + ((top - score) / (top - chance)) * (HEIGHT - TOP - BOTTOM);
  const tens = (from, to) => Array.from({ length: Math.floor((to - from) / 10) + 1 }, (_, step) => to - 10 * step);
  const label = (text, left, down, anchor) => shape("text", { x: left, y: down, "text-anchor": anchor }, text);
  const dots = points.map((point, index) => {
    const dot = shape("circle", { cx: x(point.kept), cy: y(point.attacker), r: 8 });
    dot.onclick = () => radios()[index].click();
    return dot;
  });
  return shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `The attacker’s score against the ${what} kept` },
    ...tens(chance, top).flatMap((score) => [
      shape("path", { d: `M${LEFT} ${y(score)}H${WIDTH}`, class: "grid" }),
      label(`${score}%`, LEFT - 14, y(score) + 4, "end"),
    ]),
    shape("path", { d: `M${LEFT} ${y(chance)}H${WIDTH}`, class: "chance" }),
    label("blind guessing", LEFT + 4, y(chance) - 6, "start"),
    ...tens(least, 100).map((kept) => label(`${kept}%`, x(kept), HEIGHT - BOTTOM + 20, "middle")),
    label(`${what} kept`, WIDTH / 2, HEIGHT - 4, "middle"),
    shape("polyline", { points: points.map((point) => `${x(point.kept)},${y(point.attacker)}`).join(" ") }),
    ...dots,
  );
}
