/** The game's dice and cards, as the server lists them. */

import { query } from "./http.js";

/** @type {Map<string, DieKind>} */
const dieKinds = new Map();
/** @type {Map<string, Card>} */
export const cards = new Map();

export const cardOf = (/** @type {{code: string}} */ { code }) =>
  /** @type {Card} */ (cards.get(code));
export const sidesOf = (/** @type {string} */ color) => dieKinds.get(color)?.sides ?? [];

export async function loadComponents() {
  const data = await query(`{
    dice { color count limit sides }
    cards {
      code points level description longGameOnly
      requirement {
        ... on ValuesRequirement { values }
        ... on OfAKindRequirement { count }
        ... on MinimumSumRequirement { sum }
      }
    }
  }`);
  for (const kind of data.dice) dieKinds.set(kind.color, kind);
  for (const card of data.cards) cards.set(card.code, card);
}
