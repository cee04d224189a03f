/** Dice. Each colour has pips of its own shape, so none is known by its colour alone. */

import { h } from "../lib/dom.js";

export const NUMBERS = ["ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN"];

/** @type {Record<string, string>} Each is about 10 wide, around the origin. */
const EMBLEMS = {
  WHITE: "M0-4.2a4.2 4.2 0 1 0 0 8.4 4.2 4.2 0 1 0 0-8.4z",
  YELLOW: "M0-5.5 1.9-2.3 5.5-1.5 3.1 1.3 3.4 5 0 3.5-3.4 5-3.1 1.3-5.5-1.5-1.9-2.3z",
  ORANGE: "M0-5.1 5.3 4.2H-5.3z",
  PINK: "M0 5C-8.5-.8-3.5-7.2 0-2.8 3.5-7.2 8.5-.8 0 5z",
  GREEN: "M-2.5-1.5a2.6 2.6 0 1 1 5 0A2.7 2.7 0 1 1 0 3a2.7 2.7 0 1 1-2.5-4.5z",
  PURPLE: "M0-5.7 4.9 0 0 5.7-4.9 0z",
  BLUE: "M0-5.8C2-3 4-1.2 4 1.3a4 3.9 0 0 1-8 0C-4-1.2-2-3 0-5.8z",
};

/** Where the pips of 1 to 6 lie, as the keys of a telephone. */
const PIPS = ["5", "37", "357", "1379", "13579", "134679"];
/** A ring, so that a small 7 is not taken for a 6. */
const SEVEN_PIPS = [0, 1, 2, 3, 4, 5]
  .map((n) => [24 + 14 * Math.cos((n * Math.PI) / 3), 23 + 14 * Math.sin((n * Math.PI) / 3)])
  .concat([[24, 23]]);

/** @type {Record<string, View[]>} */
const SYMBOLS = {
  SWAP: [
    h("path.stroke", { d: "M14 18h21m-5.5-5.5L35 18l-5.5 5.5M34 30H13m5.5-5.5L13 30l5.5 5.5" }),
  ],
  REROLL: [h("path.stroke", { d: "M34.5 27A10.5 10.5 0 1 1 33 17.5M34.5 11v7.5H27" })],
  ADJUST: [
    h("path.stroke", { d: "M12 36 25 23" }),
    h("path", {
      d: "M31 7.5q1.2 8.3 9.5 9.5-8.3 1.2-9.5 9.5-1.2-8.3-9.5-9.5 8.3-1.2 9.5-9.5M35 29q.5 3.5 4 4-3.5.5-4 4-.5-3.5-4-4 3.5-.5 4-4",
    }),
  ],
  TRADE: [h("text", { x: 24, y: 32.5, "font-size": 23 }, "2:1")],
  SKULL: [
    h("path", {
      "fill-rule": "evenodd",
      d: "M24 10c-8 0-12.5 5-12.5 11.5 0 4 2 6.5 5 8V36h4v-3.5h1.5V36h4v-3.5h1.5V36h4v-6.5c3-1.5 5-4 5-8C36.5 15 32 10 24 10m-5.2 8.5a3.4 3.4 0 1 0 0 6.8 3.4 3.4 0 0 0 0-6.8m10.4 0a3.4 3.4 0 1 0 0 6.8 3.4 3.4 0 0 0 0-6.8M24 25.5l-2 4h4z",
    }),
  ],
  SAME: [h("path.stroke", { d: "M14 18h20M14 28h20" })],
};

/** @type {(face: string) => number} 0 for a face that is no number. */
export const numberOn = (face) => NUMBERS.indexOf(face) + 1;

/** @type {(face: string) => string} */
export const faceName = (face) =>
  face === "TRADE" ? "2-for-1" : String(numberOn(face) || face.toLowerCase());

/** @type {(die: {color: string, face?: string | null}) => string} */
export const dieName = ({ color, face }) =>
  `${color.toLowerCase()} ${face ? faceName(face) : "die"}`;

/** @type {Map<string, View>} */
const drawn = new Map();

/**
 * A picture without a name. Without a face, it shows the outline of its colour's emblem.
 * @param {string} color
 * @param {string | null} [face]
 */
export function dieArt(color, face = null) {
  const key = `${color} ${face}`;
  const art =
    drawn.get(key) ??
    h(
      `svg.die.${color.toLowerCase()}`,
      { viewBox: "0 0 48 48", "aria-hidden": true },
      h("rect.edge", { x: 0.5, y: 0.5, width: 47, height: 47, rx: 10.5 }),
      h("rect.side", { x: 1.5, y: 1.5, width: 45, height: 42.5, rx: 9.5 }),
      h("path.shine", { d: "M11 3.5h26" }),
      markings(color, face),
    );
  drawn.set(key, art);
  return art;
}

/** @type {(die: {color: string, face?: string | null}) => View} */
export const namedDie = (die) =>
  h(
    "span.named-die",
    { role: "img", "aria-label": dieName(die), title: dieName(die) },
    dieArt(die.color, die.face),
  );

/** @type {(color: string, face: string | null) => Child} */
function markings(color, face) {
  /** @type {(x: number, y: number, scale: number, kind?: string) => View} */
  const emblem = (x, y, scale, kind = "pip") =>
    h(`path.${kind}`, { d: EMBLEMS[color], transform: `translate(${x} ${y}) scale(${scale})` });

  if (!face) return emblem(24, 23, 2.5, "blank");
  if (!numberOn(face)) return [SYMBOLS[face], face !== "SAME" && emblem(9, 9.5, 0.75)];
  if (face === "SEVEN") return SEVEN_PIPS.map(([x, y]) => emblem(x, y, 0.92));
  return [...PIPS[numberOn(face) - 1]].map((key) => {
    const place = Number(key) - 1;
    const scale = face === "ONE" ? 1.4 : 0.95;
    return emblem(12.5 + 11.5 * (place % 3), 11 + 12 * Math.floor(place / 3), scale);
  });
}
