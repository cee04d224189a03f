/** Events in words and pictures, with players' names where the API has seat numbers. */

import { spellName } from "../art/card.js";
import { dieName, namedDie } from "../art/die.js";
import { h } from "../lib/dom.js";
import { counted, listed } from "../lib/words.js";

/** @typedef {string | Die[] | {code: string}} Phrase Words, dice or a card. */

/** @type {(event: LoggedEvent) => Phrase[] | undefined} What the event's seat did. */
function deed({ type, dice, card, die, target, given, taken, takenDice, bonusDie, cause, points }) {
  switch (type) {
    case "MarkerPlaced":
      return ["reserved ", card];
    case "CardRemoved":
      return ["removed ", card];
    case "CardDrawn":
      return ["drew ", card];
    case "CardPromoted":
      return ["moved ", card, " down"];
    case "CardClaimed":
      return ["claimed ", card, ` for ${counted(points, "point")}`];
    case "OpusMagnumWon":
      return ["won the ", card, ` for ${counted(points, "point")}`];
    case "DiceRolled":
      return ["rolled ", dice];
    case "DiceKept":
      return [cause === "CHOICE" ? "kept " : "had to keep ", dice];
    case "DieSwapped":
      return ["swapped ", [given], " for ", [taken]];
    case "DieRerolled":
      return ["used ", [die], " and threw ", [target]];
    case "DieAdjusted":
      return ["used ", [die], " to make ", [target]];
    case "BonusDieTaken":
      return bonusDie ? ["took ", [bonusDie]] : undefined;
    case "DiceReturned":
      return ["returned ", dice];
    case "DieTraded":
      return ["traded ", [given], " for ", takenDice];
    case "DieExchanged":
      return ["exchanged ", [given], " for ", [taken]];
    default:
      return undefined;
  }
}

/** @type {(text: string, players: Player[]) => string} */
export const withNames = (text, players) =>
  text.replace(/\b[Ss]eats? (\d(?:(?:, | and )\d\b)*)/g, (whole, seats) => {
    const names = seats
      .match(/\d/g)
      .map((/** @type {string} */ seat) => players[Number(seat)]?.name);
    return names.includes(undefined) ? whole : listed(names);
  });

/**
 * A failed move in the page's words, and the cards and dice that it is about.
 * @type {(error: Error & {parameters?: Record<string, string>}, board: Board, players: Player[]) => {text: string, pointed: string[]}}
 */
export function plainRefusal({ message, parameters = {} }, board, players) {
  const dice = board.seats.flatMap((seat) => seat.dice);
  let text = message;
  for (const [name, value] of Object.entries(parameters)) {
    const die = name === "die" && dice.find(({ code }) => code === value);
    const words = die ? `the ${dieName({ color: die.color })}` : value.toLowerCase();
    text = text.replace(value, name === "card" ? spellName(value) : words);
  }
  return {
    text: withNames(text, players),
    pointed: [parameters.card, parameters.die].filter(Boolean),
  };
}

/** @type {Record<string, string>} */
const DEPARTURES = {
  PlayerResigned: "resigned",
  PlayerTimedOut: "ran out of time",
  PlayerExpelled: "removed by a moderator",
};

/** @type {(events: LoggedEvent[], seat: number) => string | undefined} Why a seat has left. */
export const departureOf = (events, seat) =>
  DEPARTURES[events.find((event) => event.seat === seat && event.type in DEPARTURES)?.type ?? ""];

/** @type {(event: LoggedEvent, players: Player[]) => string} */
export function sentence(event, players) {
  const words = deed(event)?.map((phrase) => {
    if (typeof phrase === "string") return phrase;
    return Array.isArray(phrase) ? listed(phrase.map(dieName)) : spellName(phrase.code);
  });
  return words
    ? `${players[event.seat].name} ${words.join("")}.`
    : withNames(event.description, players);
}

/** @type {(event: LoggedEvent, players: Player[]) => Child} Without the name, which heads the turn. */
export const illustrated = (event, players) =>
  deed(event)?.map((phrase) => {
    if (typeof phrase === "string") return phrase;
    return Array.isArray(phrase) ? phrase.map(namedDie) : h("b", spellName(phrase.code));
  }) ?? withNames(event.description, players);

/** @type {(event: LoggedEvent, players: Player[]) => Child} */
export const caption = (event, players) => [
  deed(event) && [h("bdi", players[event.seat].name), " "],
  illustrated(event, players),
];

/** @param {LoggedEvent} event Bookkeeping that the table shows anyway. */
export const isRoutine = ({ type }) => ["PhaseStarted", "TurnEnded", "MatchStarted"].includes(type);

/** @type {(events: LoggedEvent[]) => string[]} The codes of the dice that were thrown. */
export const thrownIn = (events) =>
  events
    .flatMap(({ type, dice, target }) => ({ DiceRolled: dice, DieRerolled: [target] })[type] ?? [])
    .map(({ code }) => code);
