/** The API's odds and suggested move. They cost the server thought, so only what is on view is asked. */

import { spellName } from "../art/card.js";
import { dieName, faceName } from "../art/die.js";
import { redraw } from "../lib/redraw.js";
import { listed } from "../lib/words.js";
import { preferences } from "../shell/preferences.js";

const SETTLE = 150;

export class Advice {
  /** @type {Map<number, Map<string, number>>} */
  #odds = new Map();
  #wanted = 0;
  #timer = 0;
  #hint = { version: 0, text: "", pointed: /** @type {string[]} */ ([]) };

  /** @param {Feed} feed */
  constructor(feed) {
    this.feed = feed;
  }

  get isAvailable() {
    return !this.feed.match.rated || this.feed.isOver;
  }

  /** @param {Board} board Nothing at first; the page is drawn again when they have come. */
  oddsAt({ version, phase, legalMoves }) {
    const undecided = legalMoves.length > 0 && (phase === "PREPARING" || phase === "ROLLING");
    if (!preferences.odds || !this.isAvailable || !undecided) return undefined;
    if (this.#wanted !== version && !this.#odds.has(version)) {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#loadOdds(version), SETTLE);
    }
    this.#wanted = version;
    return this.#odds.get(version);
  }

  /** @param {Board} board */
  hintAt({ version }) {
    return this.#hint.version === version ? this.#hint : null;
  }

  /** @param {Board} board */
  async askForHint(board) {
    const { suggestedMove } = await this.#ask(
      board.version,
      "suggestedMove { kind card promote dice target face color colors }",
    );
    const text = suggestedMove
      ? `The strong bot would ${inWords(suggestedMove, board)}.`
      : "There is no hint for this position.";
    const { card, promote, dice = [], target } = suggestedMove ?? {};
    this.#hint = { version: board.version, text, pointed: [card, promote, target, ...dice] };
    redraw();
  }

  /** @param {number} version */
  async #loadOdds(version) {
    // The table is whole without them.
    const { odds } = await this.#ask(version, "odds { card { code } chance }").catch(() => ({}));
    this.#odds.set(
      version,
      new Map(odds?.map((/** @type {any} */ { card, chance }) => [card.code, chance])),
    );
    redraw();
  }

  /** @type {(version: number, selection: string) => Promise<any>} */
  async #ask(version, selection) {
    const document = `query($id: ID!, $version: Int) { match(id: $id) { board(version: $version) { ${selection} } } }`;
    return (await this.feed.ask(document, { version })).board;
  }
}

/** @type {(move: Move & {dice: string[]}, board: Board) => string} */
function inWords({ kind, card, promote, dice, target, face, color, colors }, board) {
  const owned = board.seats.flatMap((seat) => seat.dice);
  const named = (/** @type {(string | null)[]} */ codes) =>
    listed(owned.filter(({ code }) => codes.includes(code)).map((die) => `the ${dieName(die)}`));
  const acting = owned.find(({ code }) => code === dice[0])?.color ?? "";
  const spell = spellName(card ?? "");
  /** @type {Record<string, string>} */
  const words = {
    MARK: `reserve ${spell}`,
    REMOVE: `replace ${spell}`,
    CLAIM: `claim ${spell}${promote ? ` and move ${spellName(promote)} down` : ""}`,
    SWAP: `swap the ${dieName({ color: acting })} for ${someDie(color)}`,
    REROLL: `reroll ${named([target])}`,
    ADJUST: `adjust ${named([target])} to ${face && faceName(face)}`,
    BONUS: color ? `take ${someDie(color)}` : "go on",
    TRADE: `trade the 2-for-1 for ${listed(colors.map(someDie))}`,
    EXCHANGE: `exchange the ${dieName({ color: acting })} for a white one`,
    END: "end the turn",
  };
  return words[kind] ?? `${kind.toLowerCase()} ${named(dice)}`.trim();
}

/** @param {string | null} color */
const someDie = (color) => `${color === "ORANGE" ? "an" : "a"} ${dieName({ color: color ?? "" })}`;
