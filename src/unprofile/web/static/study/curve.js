// What is kept against the strongest attacker's score, on which the user picks how much to withhold.

import { byId, element } from "../dom.js";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [440, 250, 52, 16, 46];

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function showCurve({ curve, withhold }, pick) {
  const hadFocus = byId("points").contains(document.activeElement);
  // A correction can lower the most that may be withheld, and the release then takes that.
  const chosen = curve.findLast((point) => point.withheld <= withhold);
  const radios = curve.map((point) => element("input", { type: "radio", name: "share", checked: point === chosen, onchange: () => pick(point.withheld) }));
  const labels = curve.map(({ kept, of, attacks }, at) => {
    const scores = attacks.map(({ name, score }) => `${name} is guessed right ${score.toFixed(1)}% of the time`);
    return element("label", {}, radios[at], `Keep ${kept.toFixed(0)}% of the ${of}: ${scores.join(", and ")}`);
  });
  byId("withholding").hidden = !curve.length;
  byId("points").replaceChildren(...labels);
  byId("plot").replaceChildren(...(curve[0]?.attacks ?? []).map((_, attack) => plot(curve, attack, radios)));
  if (hadFocus) byId("points").querySelector(":checked")?.focus({ preventScroll: true });
}

function plot(curve, attack, radios) {
  const points = curve.map(({ kept, attacks }) => ({ kept, ...attacks[attack] }));
  const [{ chance, name }, { of }] = [points[0], curve[0]];
  const least = Math.min(90, Math.floor(Math.min(...points.map((point) => point.kept)) / 10) * 10);
  const top = Math.ceil((Math.max(...points.map((point) => point.score)) + 1) / 10) * 10;
  const x = (kept) => LEFT + ((100 - kept) / (100 - least)) * (WIDTH - LEFT - 24);
  const y = (score) => TOP + ((top - score) / (top - chance)) * (HEIGHT - TOP - BOTTOM);
  const tens = (from, to) => Array.from({ length: Math.floor((to - from) / 10) + 1 }, (_, step) => to - 10 * step);
  const label = (text, left, down, anchor) => shape("text", { x: left, y: down, "text-anchor": anchor }, text);
  const dots = points.map((point, at) => {
    const dot = shape("circle", { cx: x(point.kept), cy: y(point.score), r: 8, class: radios[at].checked ? "chosen" : "" });
    dot.onclick = () => radios[at].click();
    return dot;
  });
  return shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `How well ${name} is guessed, against the ${of} kept` },
    ...tens(chance, top).flatMap((score) => [
      shape("path", { d: `M${LEFT} ${y(score)}H${WIDTH}`, class: "grid" }),
      label(`${score}%`, LEFT - 14, y(score) + 4, "end"),
    ]),
    shape("path", { d: `M${LEFT} ${y(chance)}H${WIDTH}`, class: "chance" }),
    label("blind guessing", LEFT + 4, y(chance) - 6, "start"),
    ...tens(least, 100).map((kept) => label(`${kept}%`, x(kept), HEIGHT - BOTTOM + 22, "middle")),
    label(`How well ${name} is guessed, by the share of ${of} kept`, WIDTH / 2, HEIGHT - 4, "middle"),
    shape("polyline", { points: points.map((point) => `${x(point.kept)},${y(point.score)}`).join(" ") }),
    ...dots,
  );
}
