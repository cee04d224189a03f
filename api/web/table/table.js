/** The table's layout, for a live match and for a replay. */

import { h } from "../lib/dom.js";
import { log } from "./log.js";
import { seats } from "./seats.js";
import { supply } from "./supply.js";

/** @type {(scene: Scene, parts: {heading: string, centre: Child, aside: Child}) => View} */
export const table = (scene, { heading, centre, aside }) =>
  h(
    "div.table",
    h("h1.unseen", heading),
    seats(scene),
    h("div.centre", centre),
    h("div.reference", supply(scene), log(scene)),
    h("div.about", aside),
  );
