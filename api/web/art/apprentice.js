/** Players: an apprentice under a hat, or an automaton. Each seat has a hat of its own. */

import { h } from "../lib/dom.js";

const BADGES = [
  "M25 13q.6 4 4 4.5-3.4.5-4 4.5-.6-4-4-4.5 3.4-.5 4-4.5",
  "M26 13.5a4 4 0 1 0 2.5 6 3.3 3.3 0 0 1-2.5-6",
  "M26.5 13 21.5 19H24l-1 4 5.5-6H26z",
  "M25 14.5a3.2 3.2 0 1 0 0 6.4 3.2 3.2 0 0 0 0-6.4",
];

/** @param {number} seat */
const hat = (seat) => [
  h("path.hat", {
    d: "M13 29C17 21 18 8 29 3.5c4-1.5 8 1 9.5 5.5-3-1.5-5.5-1.5-7 .5C31 16 33 23 35 29z",
  }),
  h("path.band", { d: "M14.7 24.5q9.3 3 18.9 0L35 29H13z" }),
  h("path.hat", { d: "M4 30q9-3.5 20-1.5 11-2 20 1.5-8 4.5-20 4.5T4 30" }),
  h("path.band", { d: BADGES[seat % BADGES.length] }),
];

/** @type {(seat: number, isBot?: boolean) => View} */
export const apprentice = (seat, isBot = false) =>
  h(
    `svg.apprentice.seat-${seat}`,
    { viewBox: "0 0 48 48", "aria-hidden": true },
    isBot
      ? h("rect.tin", { x: 13, y: 28, width: 22, height: 18, rx: 4 })
      : h("circle.shade", { cx: 24, cy: 35, r: 11.5 }),
    h("path.eyes", { d: "M19.5 37.5v2m9-2v2" }),
    hat(seat),
  );

/** @type {(seat: number) => View} */
export const marker = (seat) =>
  h(`svg.apprentice.seat-${seat}`, { viewBox: "2 0 44 38", "aria-hidden": true }, hat(seat));

/** @type {(player: Player) => View} Away from a table, the id chooses the hat. */
export const portrait = (player) =>
  apprentice(player.id.charCodeAt(player.id.length - 1) % 4, player.isBot);
