/** The table's layout, for a live match and for a replay. */

import { h } from "../lib/dom.js";
import { log } from "./log.js";
import { seats } from "./seats.js";
import { supply } from "./supply.js";

/** @type {(scene: Scene, parts: {heading: string, centre: Child, aside: Child, chart?: Child, tip?: Child}) => View} */
export const table = (scene, { heading, centre, aside, chart, tip }) =>
  h(
    "div.table",
    { "data-version": scene.board.version, "data-staged": scene.board.staged?.length ?? 0 },
    h("h1.unseen", heading),
    tip,
    h("div.centre", centre),
    seats(scene),
    h("div.reference", supply(scene), chart, log(scene)),
    h("div.about", aside),
  );
