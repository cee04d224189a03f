/** The dice that nobody owns, with each colour's six sides. */

import { dieArt, faceName } from "../art/die.js";
import { sidesOf } from "../client/components.js";
import { h } from "../lib/dom.js";
import { titled } from "../lib/words.js";

/** @param {Scene} scene */
export const supply = ({ board, turn }) =>
  h(
    "section.supply.panel",
    h("h2.panel-title", "Supply"),
    board.supply.map((each) => stack(each, turn)),
  );

/** @param {string} color */
export const sides = (color) =>
  h(
    "span.sides",
    { role: "img", "aria-label": `sides ${sidesOf(color).map(faceName).join(", ")}` },
    sidesOf(color).map((face) => dieArt(color, face)),
  );

/** @type {(stack: Board["supply"][number], turn: Scene["turn"]) => View} */
function stack({ color, count }, turn) {
  const pick = `color ${color}`;
  const content = [
    h("span.stack-name", titled(color)),
    sides(color),
    h("span.stack-count", count, h("span.unseen", " left")),
  ];
  return turn?.choices.offers(pick)
    ? h("button.stack.offered", { onclick: () => turn.pick(pick) }, content)
    : h("div.stack", { class: { empty: !count } }, content);
}
