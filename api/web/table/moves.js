/** A move that is spoken of, in a hint or a review: its words, and the pieces that it is about. */

import { spellName } from "../art/card.js";

export const TOLD_MOVE = "{ kind description card promote dice target color colors }";

/** @param {ToldMove} move The API knows a card by its code, and the table by its name too. */
export const moveInWords = ({ description, card, promote }) =>
  description.replace(/\w+/g, (word) =>
    word === card || word === promote ? `${spellName(word)} (${word})` : word,
  );

/** @type {(move: ToldMove) => string[]} Codes of cards and dice, colours, and `HAND` for a roll. */
export const piecesOf = ({ kind, card, promote, dice, target, color, colors }) =>
  [card, promote, target, color, ...dice, ...colors, kind === "ROLL" ? "HAND" : null].filter(
    (piece) => piece !== null,
  );

/** @type {(scene: Scene, piece: string) => Record<string, boolean>} The classes that mark a piece. */
export const marks = ({ pointed = [], advised = [] }, piece) => ({
  pointed: pointed.includes(piece),
  advised: advised.includes(piece),
});
