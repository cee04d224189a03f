/** The dice that nobody owns, with each colour's six sides. */

import { dieArt, faceName } from "../art/die.js";
import { sidesOf } from "../client/components.js";
import { h } from "../lib/dom.js";
import { titled } from "../lib/words.js";
import { marks } from "./moves.js";

/** @param {Scene} scene */
export const supply = (scene) =>
  h(
    "section.supply.panel",
    h("h2.panel-title", "Supply"),
    scene.board.supply.map((each) => stack(scene, each)),
  );

/** @param {string} color */
export const sides = (color) =>
  h(
    "span.sides",
    { role: "img", "aria-label": `sides ${sidesOf(color).map(faceName).join(", ")}` },
    sidesOf(color).map((face) => dieArt(color, face)),
  );

/** @type {(scene: Scene, stack: Board["supply"][number]) => View} */
function stack(scene, { color, count }) {
  const { turn } = scene;
  const pick = `color ${color}`;
  const content = [
    h("span.stack-name", titled(color)),
    sides(color),
    h("span.stack-count", count, h("span.unseen", " left")),
  ];
  return turn?.choices.offers(pick)
    ? h(
        "button.stack.offered",
        { class: marks(scene, color), onclick: () => turn.pick(pick) },
        content,
      )
    : h("div.stack", { class: { empty: !count, ...marks(scene, color) } }, content);
}
