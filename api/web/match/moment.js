/** A throw or a choice that mattered, in the table's words and dice. */

import { namedDie } from "../art/die.js";
import { h } from "../lib/dom.js";
import { percent } from "../lib/words.js";
import { moveInWords, piecesOf } from "../table/moves.js";

/** @type {(moment: Moment, players: Player[]) => Child} */
export const momentHeading = ({ turn, seat, betterMove }, players) => [
  `Turn ${turn}: `,
  h("bdi", players[seat].name),
  betterMove ? " had a better move" : "’s throw",
];

/** @param {Moment} moment */
export function momentStory({ move, betterMove, dice, swing, points, winChance, chance }) {
  const otherwise = Math.min(Math.max(winChance - swing, 0), 1);
  if (!betterMove) {
    const quality = (swing || points) > 0 ? "good" : "bad";
    return h(
      "span.moment-story",
      h("span", "Threw ", dice.map(namedDie)),
      h(
        "span",
        `From ${percent(otherwise)} to ${percent(winChance)} to win. `,
        `${percent(chance ?? 0)} of throws are at least as ${quality}.`,
      ),
    );
  }
  const looksEqual = percent(otherwise) === percent(winChance);
  return h(
    "span.moment-story",
    option("pointed", "Played", move, dice, `${percent(winChance)} to win`),
    option(
      "advised",
      "✓ Better",
      betterMove,
      dice,
      `${percent(otherwise)} to win${looksEqual ? `, and ${(-points).toFixed(1)} points more` : ""}`,
    ),
  );
}

/** @param {Moment} moment Which pieces to mark on its board. */
export const momentMarks = ({ move, betterMove, dice }) =>
  betterMove
    ? { pointed: piecesOf(move), advised: piecesOf(betterMove) }
    : { pointed: dice.map(({ code }) => code) };

/** @type {(mark: string, label: string, move: ToldMove, dice: Die[], worth: string) => View} */
function option(mark, label, move, dice, worth) {
  const named = dice.filter(({ code }) => piecesOf(move).includes(code));
  return h(
    "span",
    h(`b.key.${mark}`, label),
    " ",
    h("span", { "aria-hidden": true }, named.map(namedDie)),
    `${moveInWords(move)} `,
    h("b.worth", `(${worth})`),
  );
}
