/** The API's odds and suggested move. They cost the server thought, so only what is on view is asked. */

import { redraw } from "../lib/redraw.js";
import { preferences } from "../shell/preferences.js";
import { moveInWords, piecesOf, TOLD_MOVE } from "../table/moves.js";

const SETTLE = 150;

/** @param {Board} board */
const keyOf = ({ version, staged = [] }) => [version, ...staged].join();

export class Advice {
  /** @type {Map<string, Map<string, number>>} */
  #odds = new Map();
  #wanted = "";
  #timer = 0;
  #hint = { key: "", text: "", advised: /** @type {string[]} */ ([]) };

  /** @param {Feed} feed */
  constructor(feed) {
    this.feed = feed;
  }

  get isAvailable() {
    return !this.feed.match.rated || this.feed.isOver;
  }

  /** @param {Board} board Nothing at first; the page is drawn again when they have come. */
  oddsAt(board) {
    const [{ phase, legalMoves }, key] = [board, keyOf(board)];
    const undecided = legalMoves.length > 0 && (phase === "PREPARING" || phase === "ROLLING");
    if (!preferences.odds || !this.isAvailable || !undecided) return undefined;
    if (this.#wanted !== key && !this.#odds.has(key)) {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#loadOdds(board), SETTLE);
    }
    this.#wanted = key;
    return this.#odds.get(key);
  }

  /** @param {Board} board */
  hintAt(board) {
    return this.#hint.key === keyOf(board) ? this.#hint : null;
  }

  /** @param {Board} board */
  async askForHint(board) {
    const { suggestedMove: move } = await this.#ask(board, `suggestedMove ${TOLD_MOVE}`);
    const text = move
      ? `The champion’s move: ${moveInWords(move)}.`
      : "There is no hint for this position.";
    this.#hint = { key: keyOf(board), text, advised: move ? piecesOf(move) : [] };
    redraw();
  }

  /** @param {Board} board */
  async #loadOdds(board) {
    // The table is whole without them.
    const { odds } = await this.#ask(board, "odds { card { code } chance }").catch(() => ({}));
    this.#odds.set(
      keyOf(board),
      new Map(odds?.map((/** @type {any} */ { card, chance }) => [card.code, chance])),
    );
    redraw();
  }

  /** @type {(board: Board, selection: string) => Promise<any>} */
  #ask({ version, staged = [] }, selection) {
    return this.feed.suppose(version, staged, `{ ${selection} }`);
  }
}
