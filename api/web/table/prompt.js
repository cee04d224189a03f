/** The line that says what to do now. It describes the moves on offer, and decides none. */

import { spellName } from "../art/card.js";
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

/** @param {Scene} scene */
export function prompt({ match, board, turn }) {
  if (turn)
    return turn.choices.picks.length ? nextPick(turn.choices) : firstPick(turn.choices, board);
  if (board.activeSeat === null) return "The match is over.";
  return `${match.players[board.activeSeat].name} ${DOING[board.phase ?? ""] ?? "is on turn"}.`;
}

/** @type {(choices: Turn["choices"], board: Board) => string} */
function firstPick(choices, board) {
  if (choices.has("MARK") || choices.has("REMOVE")) {
    return "Your turn! Roll, or first pick a card to reserve.";
  }
  if (choices.has("KEEP")) {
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

/** @param {Turn["choices"]} choices */
function nextPick({ picks, open: [{ move }] }) {
  switch (move.kind) {
    case "MARK":
    case "REMOVE":
      return `What shall happen to ${spellName(move.card ?? "")}?`;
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
