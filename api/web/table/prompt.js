/** The line that says what to do now. It describes the moves on offer, and decides none. */

import { spellName } from "../art/card.js";
import { cardOf } from "../client/components.js";
import { counted } from "../lib/words.js";

/** @type {Record<string, string>} */
const DOING = {
  PREPARING: "is getting ready",
  ROLLING: "is rolling",
  CLAIMING: "is choosing a reward",
  REDUCING: "is returning dice",
  EXCHANGING: "is ending the turn",
};

/** @param {Board} board Under the designer's rules, these hold up the next roll. */
export const skullsInHand = ({ seats, activeSeat }) =>
  seats[activeSeat ?? 0].dice
    .filter(({ face, status }) => face === "SKULL" && status !== "IN_TRAY")
    .map(({ code }) => code);

/** @param {Board} board The code of the card under the marker of the player on turn, if any. */
export const reservedCard = ({ topRow, bottomRow, activeSeat }) =>
  [...topRow, ...bottomRow].find(({ markedBy }) => markedBy === activeSeat)?.card.code;

/** @param {Board} board Those whose dice lie ready, and that beat any in the tray. The best first. */
export function cardsToKeepFor({ cardsShowing }) {
  const sorted = cardsShowing.toSorted(
    (one, other) =>
      cardOf(other.card).points - cardOf(one.card).points || one.dice.length - other.dice.length,
  );
  const made = sorted.findIndex(({ dice }) => !dice.length);
  return made < 0 ? sorted : sorted.slice(0, made);
}

/** @param {Scene} scene */
export function prompt({ match, board, turn }) {
  if (turn)
    return turn.choices.picks.length
      ? nextPick(turn.choices, board)
      : firstPick(turn.choices, board);
  if (board.activeSeat === null) return "The match is over.";
  return `${match.players[board.activeSeat].name} ${DOING[board.phase ?? ""] ?? "is on turn"}.`;
}

/** @type {(choices: Turn["choices"], board: Board) => string} */
function firstPick(choices, board) {
  if (choices.has("MARK") || choices.has("REMOVE")) {
    return board.cardsInReach.length
      ? "Your turn! Roll, or first pick a card to reserve."
      : "Your turn! No card can be made with these dice. Roll, and earn a die.";
  }
  if (choices.has("KEEP")) {
    const [ready] = cardsToKeepFor(board);
    const made = board.cardsShowing.find(({ dice }) => !dice.length);
    if (ready) return `The dice for ${spellName(ready.card.code)} lie ready.`;
    if (made) return `Your tray has ${spellName(made.card.code)}. Keep the rest to claim it.`;
    if (!board.cardsInReach.length)
      return `No card can be made this turn. ${choices.has("SWAP") ? "Swap dice if you like, then take" : "Take"} a die instead.`;
    if (skullsInHand(board).length) return "Keep or change each skull before you roll again.";
    const action = ["SWAP", "REROLL", "ADJUST"].some((kind) => choices.has(kind));
    if (choices.has("ROLL"))
      return `Roll again, or keep more dice${action ? " or use an action" : ""}.`;
    return `Pick the dice to keep for a card${action ? ", or use an action" : ""}.`;
  }
  if (choices.has("ROLL"))
    return board.isLastTurn ? "Your last turn! Roll, and aim for either row." : "Roll your dice.";
  if (choices.has("CLAIM")) return "You made it! Pick a glowing card to claim it.";
  if (choices.has("BONUS")) return "No card this time. Take one more die instead.";
  if (choices.isPickingSurvivors) return "Pick the 5 dice that stay. The others go.";
  if (!choices.has("END")) {
    const why = board.phase === "REDUCING" ? "Back to five dice" : "Too many of one colour";
    return `${why}: pick ${counted(choices.mustGo, "die", "dice")} to return.`;
  }
  if (choices.has("TRADE")) return "Trade a 2-for-1 for two dice, or end your turn.";
  return "That is all for now: end your turn.";
}

/** @type {(choices: Turn["choices"], board: Board) => string} */
function nextPick({ picks, open: [{ move }] }, board) {
  const reserved = reservedCard(board);
  switch (move.kind) {
    case "MARK":
    case "REMOVE":
      return `What shall happen to ${spellName(move.card ?? "")}?${move.kind === "MARK" && reserved ? ` Your marker would leave ${spellName(reserved)}.` : ""}`;
    case "CLAIM":
      return "Now pick a top-row card to move down.";
    case "REROLL":
      return "Pick the die to throw again.";
    case "EXCHANGE":
      return "Pick the die to give for a white one.";
    case "ADJUST":
      return picks.length === 1 ? "Pick the die to turn." : "Pick the side to turn it to.";
    case "TRADE":
      return `Pick the colour of the ${picks.length === 1 ? "first" : "second"} new die.`;
    default:
      return "Pick the colour of your new die.";
  }
}
