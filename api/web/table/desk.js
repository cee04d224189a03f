/** Where the turn is played: what to do, the dice, and the buttons. */

import { apprentice } from "../art/apprentice.js";
import { h } from "../lib/dom.js";
import { dice } from "./dice.js";
import { prompt } from "./prompt.js";

/** @type {[string, string[]][]} */
const STEPS = [
  ["Prepare", ["PREPARING"]],
  ["Roll", ["ROLLING"]],
  ["Claim", ["CLAIMING"]],
  ["Tidy up", ["REDUCING", "EXCHANGING"]],
];

/**
 * @param {Scene} scene
 * @param {{line?: Child, note?: Child, clock?: Child, guide?: Child, controls: Child}} parts
 */
export function desk(scene, { line, note, clock, guide, controls }) {
  const { match, board, turn } = scene;
  const seat = board.activeSeat;
  return h(
    "section.desk.panel",
    {
      "aria-label": "The turn",
      tabindex: -1,
      class: { mine: Boolean(turn) },
      "aria-busy": Boolean(turn?.busy),
    },
    h(
      "div.desk-head",
      seat !== null && apprentice(seat, match.players[seat].isBot),
      h(
        "div.desk-words",
        h("p.prompt", { role: "status" }, line ?? prompt(scene)),
        h(
          "div.desk-note",
          { "aria-live": "polite" },
          note || progress(board),
          turn?.busy && h("span.sending", { "aria-hidden": true }, "Sending your move…"),
        ),
      ),
      clock,
    ),
    guide,
    dice(scene),
    h("div.actions", controls),
    turn &&
      hasBegun(board, turn) &&
      h("span.desk-end", {
        key: [board.version, board.staged?.length, turn.choices.picks].join(),
        mounted: bringIntoView,
      }),
  );
}

/** @type {(board: Board, turn: Turn) => boolean} Until then, the cards matter most. */
const hasBegun = ({ phase }, { choices }) => phase !== "PREPARING" || choices.picks.length > 0;

/** @param {HTMLElement} end On a small screen, the dice and the buttons may lie below its edge. */
const bringIntoView = (end) =>
  queueMicrotask(
    () => document.activeElement?.closest(".chat") || end.scrollIntoView({ block: "nearest" }),
  );

/** @param {Board} board */
const progress = ({ turn, phase, isLastTurn }) =>
  h(
    "div.steps",
    { "aria-hidden": true },
    h("span", isLastTurn ? "Last turn" : `Turn ${turn}`),
    STEPS.map(([name, phases]) =>
      h("span.step", { class: { current: phases.includes(phase ?? "") } }, name),
    ),
  );
