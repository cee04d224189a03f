/** The API's odds and suggested move. They cost the server thought, so only what is on view is asked. */

import { redraw } from "../lib/redraw.js";
import { preferences } from "../shell/preferences.js";
import { moveInWords, piecesOf, TOLD_MOVE } from "../table/moves.js";

const SETTLE = 150;

export class Advice {
  /** @type {Map<number, Map<string, number>>} */
  #odds = new Map();
  #wanted = 0;
  #timer = 0;
  #hint = { version: 0, text: "", advised: /** @type {string[]} */ ([]) };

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
    const { suggestedMove: move } = await this.#ask(board.version, `suggestedMove ${TOLD_MOVE}`);
    const text = move
      ? `The champion’s move: ${moveInWords(move)}.`
      : "There is no hint for this position.";
    this.#hint = { version: board.version, text, advised: move ? piecesOf(move) : [] };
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
