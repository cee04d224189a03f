/** Cards. The spells' names are this page's own decoration; the API knows a card by its code. */

import { h } from "../lib/dom.js";
import { counted } from "../lib/words.js";
import { dieArt, NUMBERS } from "./die.js";
import { sigil } from "./sigil.js";

/** @type {Record<string, string[]>} */
const SPELLS = {
  A: [
    "First Spark",
    "Lucky Charm",
    "Even Keel",
    "Twin Flames",
    "Odd Whisper",
    "Toad Chorus",
    "Mirror Step",
    "Thorn Hedge",
    "Echo",
    "Rising Tide",
  ],
  B: [
    "Dragon Breath",
    "Moon Ladder",
    "Fox Fire",
    "Stone Skin",
    "Doppelgänger",
    "Giant’s Stride",
    "Candle Choir",
    "Dusk and Dawn",
    "Moth Swarm",
    "Sky Stair",
    "Briar Maze",
  ],
  C: [
    "Starfall",
    "Phoenix Fire",
    "Time Knot",
    "Rainbow Gate",
    "Iron Golem",
    "Tempest",
    "Sun Forge",
    "Eclipse",
    "Dream Walk",
    "Hall of Mirrors",
    "Earthshaker",
  ],
  D: ["Opus Magnum"],
};

/** @type {(code: string) => string} */
export const spellName = (code) => SPELLS[code[0]]?.[Number(code.slice(1)) - 1] ?? code;

/** @type {(card: Card) => string} */
export const cardName = (card) =>
  `${spellName(card.code)} (${card.code}), ${counted(card.points, "point")}: ${card.description}`;

/** @type {Map<string, View>} */
const drawn = new Map();

/** @param {Card} card A picture without a name; see `cardName`. */
export function cardArt(card) {
  const art =
    drawn.get(card.code) ??
    h(
      `span.card.level-${card.level.toLowerCase()}`,
      { "aria-hidden": true },
      h("span.card-sky", sigil(card.code)),
      h("span.card-points", card.points),
      h("span.card-code", card.code),
      h("span.card-name", spellName(card.code)),
      h("span.card-needs", needs(card.requirement)),
    );
  drawn.set(card.code, art);
  return art;
}

/** @type {(card: Card) => View} */
export const namedCard = (card) =>
  h("span.card-frame", { role: "img", "aria-label": cardName(card) }, cardArt(card));

/** @type {(card: Card) => View} A card too small for anything but its points. */
export const cardChip = (card) =>
  h(
    `span.chip.level-${card.level.toLowerCase()}`,
    { role: "img", "aria-label": cardName(card), title: cardName(card) },
    card.points,
  );

/** @param {Card["requirement"]} requirement */
export function needs(requirement) {
  if (!requirement) return h("span.needs-text", h("small", "bonus"));
  if (requirement.sum)
    return h("span.needs-text", h("small", "sum"), h("b", `${requirement.sum}+`));
  const faces =
    requirement.values?.map((value) => NUMBERS[value - 1]) ?? Array(requirement.count).fill("SAME");
  return h(
    "span.needs-dice",
    { style: { "--columns": faces.length === 4 ? 2 : Math.min(faces.length, 3) } },
    faces.map((face) => dieArt("WHITE", face)),
  );
}
