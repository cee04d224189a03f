import { icon } from "../art/icons.js";
import { h } from "../lib/dom.js";
import { countdown } from "../lib/words.js";

/** @type {(feed: Feed, shown: Board) => Child} A turn that is being played back has no clock. */
export function clock({ match, now }, shown) {
  const deadline = match.board?.turn === shown.turn && match.board.deadline;
  if (!deadline) return null;
  const seconds = Math.max(0, Math.ceil((Date.parse(deadline) - now) / 1000));
  const urgent = seconds <= Math.min(30, match.turnSeconds / 3);
  return h(
    "span.clock",
    { role: "timer", title: "Time left for this turn", class: { urgent } },
    icon("clock"),
    countdown(seconds),
  );
}
