/** Teaching a newcomer at the real table: each lesson is given when it first matters. */

import { spellName } from "../art/card.js";
import { cardOf } from "../client/components.js";
import { h } from "../lib/dom.js";
import { recall, remember } from "../lib/storage.js";
import { percent } from "../lib/words.js";
import { prefer, preferences } from "../shell/preferences.js";

const WORTH_TRYING = 0.1;

/**
 * @typedef {object} Situation
 * @property {Board} board
 * @property {(kind: string) => boolean} can Whether such a move is legal.
 * @property {(face: string) => boolean} shows Whether one of the player's dice does.
 * @property {{name: string, needs: string, chance: string} | null} aim The likeliest card, if any is likely.
 * @property {boolean} hasOdds They are hidden in a rated match, and take a moment to come.
 *
 * @typedef {object} Lesson
 * @property {number} [turns] In how many turns it is given. Without, it is given for one move.
 * @property {(now: Situation) => string | false | null} words Nothing where it does not apply.
 */

/** @type {Record<string, Lesson>} The first that applies is given. */
const LESSONS = {
  lastTurn: {
    turns: 1,
    words: ({ board, can }) =>
      board.isLastTurn &&
      can("ROLL") &&
      !can("KEEP") &&
      "The Opus Magnum is won, so this is your last turn. Cards of both rows count now.",
  },
  aim: {
    turns: 3,
    words: ({ board, aim, hasOdds }) =>
      board.phase === "PREPARING" &&
      (aim
        ? `Bottom-row cards win points. Aim for ${aim.name}: it needs ${aim.needs}, and your chance is ${aim.chance}.`
        : `You win a bottom-row card by rolling what it shows. ${hasOdds ? "None is likely yet, so play this turn for more and better dice." : "Until you can, play for more and better dice."}`),
  },
  marker: {
    turns: 1,
    words: ({ can }) =>
      can("MARK") &&
      "Before you roll, you may pick a card: to reserve it for yourself, or to replace one of the top row.",
  },
  swap: {
    words: ({ can }) =>
      can("SWAP") &&
      "Swap changes that die for one of another colour, which stays yours. White dice reach only 4, so swap them when you can.",
  },
  reroll: {
    words: ({ can }) =>
      can("REROLL") &&
      "Reroll lets you throw one die of your hand again, for free. Press it, then pick the die.",
  },
  adjust: {
    words: ({ can }) =>
      can("ADJUST") &&
      "Adjust turns a die of your hand to any side that you like. The adjusting die goes to the tray.",
  },
  twoForOne: {
    words: ({ can, shows }) =>
      can("KEEP") &&
      shows("TRADE") &&
      "Keep a 2-for-1: in a turn without a card, you can then trade that die for two.",
  },
  skull: {
    words: ({ can, shows }) =>
      can("KEEP") &&
      shows("SKULL") &&
      "A skull is no number. It counts only with other skulls, for “of a kind”.",
  },
  keep: {
    turns: 3,
    words({ board, can, aim, hasOdds }) {
      if (!can("KEEP")) return null;
      if (board.cardsShowing.length)
        return "Only dice in the tray count. Once none is left to roll, you can claim the card.";
      if (!hasOdds && board.cardsInReach.length)
        return "Keep the dice that a bottom-row card shows, at least one, and roll the others.";
      return aim
        ? `${aim.name} needs ${aim.needs}. Keep the dice that help, at least one, and roll the others.`
        : "A turn without a card is not wasted: it earns you one more die. Keep all to get it.";
    },
  },
  bonus: {
    turns: 2,
    words: ({ can }) =>
      can("BONUS") &&
      !can("CLAIM") &&
      "More dice make more cards possible. Take a colour whose sides have the numbers that the cards ask for.",
  },
  claim: {
    turns: 1,
    words: ({ can }) =>
      can("CLAIM") && "A card gives you its points, but you go back to five dice. Most points win.",
  },
  reduce: {
    turns: 1,
    words: ({ board }) =>
      board.phase === "REDUCING" &&
      "Hold on to the colours that suit the next cards. White dice usually go first.",
  },
  trade: {
    words: ({ can }) => can("TRADE") && "Press Trade, and pick any two colours for that one die.",
  },
  end: {
    turns: 1,
    words: ({ can }) =>
      can("END") &&
      "Undo takes back any move since your last throw. You may also exchange a coloured die for a white one.",
  },
};

/** By lesson, the occasions on which it was given. */
const given = () => recall("lessons", /** @type {Record<string, string[]>} */ ({}));

export function restartGuide() {
  remember("lessons", {});
  prefer({ tip: true });
}

/** @param {Scene} scene */
export function guide(scene) {
  const words = preferences.tip && scene.turn && lessonFor(scene, scene.turn);
  const skip = h("button.link", { onclick: () => prefer({ tip: false }) }, "Skip the guide");
  return words && h("p.guide", { role: "note", "aria-live": "polite" }, words, " ", skip);
}

/** @type {(scene: Scene, turn: Turn) => string | undefined} It notes that the lesson was given. */
function lessonFor({ match, board, mySeat, odds }, { choices }) {
  const situation = {
    board,
    can: (/** @type {string} */ kind) => choices.has(kind),
    shows: (/** @type {string} */ face) =>
      board.seats[mySeat ?? 0].dice.some((die) => die.face === face),
    aim: likeliestCard(board, odds),
    hasOdds: Boolean(odds?.size),
  };
  const history = given();
  for (const [name, { turns, words }] of Object.entries(LESSONS)) {
    const occasion = [
      match.id,
      ...(turns ? [board.turn] : [board.version, board.staged?.length || 0]),
    ].join();
    const before = history[name] ?? [];
    const isGoingOn = before.includes(occasion);
    const text = (isGoingOn || before.length < (turns ?? 1)) && words(situation);
    if (text && !isGoingOn) remember("lessons", { ...history, [name]: [...before, occasion] });
    if (text) return text;
  }
  return undefined;
}

/** @type {(board: Board, odds?: Map<string, number>) => Situation["aim"]} */
function likeliestCard({ cardsInReach }, odds) {
  const chanceOf = (/** @type {{code: string}} */ { code }) => odds?.get(code) ?? 0;
  const [card] = cardsInReach.toSorted((one, other) => chanceOf(other) - chanceOf(one));
  if (!card || chanceOf(card) < WORTH_TRYING) return null;
  return {
    name: spellName(card.code),
    needs: cardOf(card).description,
    chance: percent(chanceOf(card)),
  };
}
