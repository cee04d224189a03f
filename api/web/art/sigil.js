/** The magic circle of a card: a star, rings and runes that follow from its code. */

import { h } from "../lib/dom.js";

/** Star polygons, as corners and the step between them. */
const STARS = [
  [3, 1],
  [4, 1],
  [5, 2],
  [6, 2],
  [7, 2],
  [7, 3],
  [8, 2],
  [8, 3],
  [9, 3],
  [9, 4],
  [10, 3],
  [12, 5],
];
const RUNES = [
  "M-2-2 0 2 2-2",
  "M0-2v4M-2 0h4",
  "M-2 2V-2l4 2z",
  "M-2-2h4l-4 4h4",
  "M-2 2 0-2 2 2z",
  "M-1.5-2v4m3-4v4",
];
const HEARTS = [
  "M0-10Q1.5-1.5 10 0 1.5 1.5 0 10-1.5 1.5-10 0-1.5-1.5 0-10",
  "M3-8a8.5 8.5 0 1 0 5 12A7 7 0 0 1 3-8",
  "M0-10C1-5 7-2 6.5 3.5A6.5 6 0 0 1-6.5 3C-6.5 0-4-2-3.5-4.5-2-3.5-1.5-2.5-1.5-1.5 0-4 .5-7 0-10",
  "M-10 0Q0-11 10 0 0 11-10 0M0-3.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7",
  "M3-10-6 2h5l-2 8 9-12H1z",
];

/** @type {(turns: number, radius: number) => number[]} */
const onCircle = (turns, radius) =>
  [Math.sin(turns * 2 * Math.PI), -Math.cos(turns * 2 * Math.PI)].map((part) =>
    Number((part * radius).toFixed(2)),
  );

/** @param {string} code */
export function sigil(code) {
  const seed = code.charCodeAt(0) * 7 + Number(code.slice(1)) * 5;
  const [corners, step] = STARS[seed % STARS.length];
  const points = Array.from({ length: corners }, (_, n) => n / corners);
  const star = points.map((at) => `M${onCircle(at, 36)}L${onCircle(at + step / corners, 36)}`);
  const runes = Array.from({ length: 18 }, (_, n) =>
    h("path", {
      d: RUNES[(seed + n * n + n * corners + (n >> 1)) % RUNES.length],
      transform: `rotate(${n * 20}) translate(0 -42)`,
    }),
  );
  return h(
    "svg.sigil",
    { viewBox: "-50 -50 100 100", "aria-hidden": true },
    h("g.faint", h("circle", { r: 48 }), runes),
    h("circle", { r: 36 }),
    h("path", { d: star.join("") }),
    points.map((at) => h("circle.solid", { r: 1.8, transform: `translate(${onCircle(at, 36)})` })),
    h("circle.hollow", { r: 14 }),
    h("path.solid", {
      d: HEARTS[(seed + Number(code.slice(1))) % HEARTS.length],
      "fill-rule": "evenodd",
    }),
  );
}
