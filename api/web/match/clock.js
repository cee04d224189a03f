/** The time that is left of a match's turn. */

import { icon } from "../art/icons.js";
import { isClockSet, serverNow } from "../client/server-time.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { countdown } from "../lib/words.js";

/** @type {{at: number, timer: number} | null} */
let tick = null;

/** @param {OwnMatch} match */
const timeLeft = ({ board }) => Date.parse(board?.deadline ?? "") - serverNow();

/** @param {OwnMatch} match */
export const secondsLeft = (match) => Math.max(0, Math.floor(timeLeft(match) / 1000));

/** @param {OwnMatch} match */
export function isUrgent(match) {
  redrawIn(timeLeft(match) > 0 ? (timeLeft(match) % 1000) + 1 : 1000);
  return (
    secondsLeft(match) <= Math.min(Math.max(30, match.turnSeconds / 20), match.turnSeconds / 3)
  );
}

/** @param {OwnMatch} match */
export const clock = (match) =>
  match.board?.deadline &&
  isClockSet() &&
  h(
    "span.clock",
    {
      role: "timer",
      "aria-live": "off",
      title: "Time left for this turn",
      class: { urgent: isUrgent(match) },
    },
    icon("clock"),
    countdown(secondsLeft(match)),
  );

/** @param {number} delay For as long as a view looks at a clock, it is drawn when that changes. */
function redrawIn(delay) {
  const at = performance.now() + delay;
  if (tick && tick.at <= at) return;
  clearTimeout(tick?.timer);
  const timer = setTimeout(() => {
    tick = null;
    redraw();
  }, delay);
  tick = { at, timer };
}
