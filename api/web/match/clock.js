/** The time that is left of a match's turn. */

import { icon } from "../art/icons.js";
import { serverNow } from "../client/server-time.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { countdown } from "../lib/words.js";

let isTickDue = false;

/** @param {OwnMatch} match */
export const secondsLeft = ({ board }) =>
  Math.max(0, Math.ceil((Date.parse(board?.deadline ?? "") - serverNow()) / 1000));

/** @param {OwnMatch} match */
export function isUrgent(match) {
  keepTicking();
  return (
    secondsLeft(match) <= Math.min(Math.max(30, match.turnSeconds / 20), match.turnSeconds / 3)
  );
}

/** @param {OwnMatch} match */
export const clock = (match) =>
  match.board?.deadline &&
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

/** For as long as a view looks at the time, the page is drawn again each second. */
function keepTicking() {
  if (isTickDue) return;
  isTickDue = true;
  setTimeout(() => {
    isTickDue = false;
    redraw();
  }, 1000);
}
